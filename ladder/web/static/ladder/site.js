// Small improvements to pages that work without them.

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
/** @type {(selector: string, root?: ParentNode) => any[]} */
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** @type {(name: string, listener: (event: CustomEvent & { target: HTMLElement }) => void, early?: boolean) => void} */
const on = (name, listener, early) => document.addEventListener(name, listener, early);

function showLocalTimes() {
  for (const time of all("time[datetime]")) {
    const moment = new Date(time.dateTime);
    const year = moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    /** @type {Intl.DateTimeFormatOptions} */
    const parts = { year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
    time.textContent = moment.toLocaleString(undefined, parts);
    time.title = moment.toLocaleString(undefined, { dateStyle: "full", timeStyle: "long" });
  }
  for (const label of all("[data-zone-name]")) label.textContent = zone.replaceAll("_", " ");
}

function showOptionsOfChosenGame(select) {
  for (const part of all("[data-game]", select.form)) part.hidden = part.dataset.game !== select.value;
}

showLocalTimes();
on("htmx:afterSwap", showLocalTimes);
for (const input of all("[data-own-zone]")) input.value = zone;

// A wide bracket opens at its latest round.
for (const sheet of all(".bracket-sheet")) sheet.scrollLeft = sheet.scrollWidth;

for (const select of all("select[name=game]")) {
  showOptionsOfChosenGame(select);
  select.addEventListener("change", () => showOptionsOfChosenGame(select));
}

for (const input of all("[data-most-mb]")) {
  input.addEventListener("change", () => {
    const tooLarge = input.files[0]?.size > input.dataset.mostMb * 2 ** 20;
    input.setCustomValidity(tooLarge ? `This file is larger than ${input.dataset.mostMb} MB.` : "");
    input.reportValidity();
  });
}

// Browsers offer the clipboard only over HTTPS and on loopback.
for (const button of navigator.clipboard ? all("[data-copy]") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
    button.textContent = "Copied";
  });
}

on("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A browser cannot point at a wrong field that is folded away.
on("invalid", (event) => event.target.closest("details")?.setAttribute("open", ""), true);

const isTypedIn = (part) =>
  all("textarea, input:not([type=hidden])", part).some((input) => input.value !== input.defaultValue);

// A part of a page that refreshes itself holds still while it is in use, and keeps its scrolling.
const inUse = (part) =>
  part.querySelector(":focus-visible, select:focus, details[open] form") ||
  isTypedIn(part) ||
  (!getSelection().isCollapsed && getSelection().containsNode(part, true));

on("htmx:beforeRequest", (event) => {
  if (event.target.matches("[data-refreshing]") && (document.hidden || inUse(event.target))) event.preventDefault();
});

// Its reader may have begun since it asked. An answer can also ask for the whole page to be reloaded.
on("htmx:beforeOnLoad", (event) => {
  const reloads = event.detail.xhr.getResponseHeader("HX-Refresh");
  if (event.target.matches("[data-refreshing]") && (reloads ? isTypedIn(document) : inUse(event.target))) event.preventDefault();
});

on("htmx:beforeSwap", ({ target }) => {
  if (!target.matches("[data-refreshing]")) return;
  const offsets = all(".sheet", target).map((sheet) => sheet.scrollLeft);
  // By then the new copy has taken its place.
  queueMicrotask(() => all(`#${target.id} .sheet`).forEach((sheet, n) => (sheet.scrollLeft = offsets[n] ?? 0)));
});
