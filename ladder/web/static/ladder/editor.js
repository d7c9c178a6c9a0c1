// Keeps what is typed through a reload or a login, and indents. The form works without it.
// Drafts last as long as their tab, so the next user of a shared computer finds none.

const form = /** @type {HTMLFormElement} */ (document.querySelector("form[data-drafts]"));
const { code, manifest, note, hold } = /** @type {any} */ (form.elements);
const notice = document.getElementById("restored");
const key = form.dataset.drafts + form.dataset.origin;
const INDENT = "    ";

const draftAt = (name) => JSON.parse(sessionStorage.getItem(name));
const typed = () => ({ code: code.value, manifest: manifest.value, note: note.value, hold: hold.checked });
const save = () => sessionStorage.setItem(key, JSON.stringify(typed()));

function checkLengths() {
  for (const area of [code, manifest]) {
    const { longest } = area.dataset;
    area.setCustomValidity([...area.value].length > longest ? `This is over ${longest} characters. Upload it as a file.` : "");
  }
}

function restore() {
  // A draft that the site now has is done with, whatever it was started from.
  for (const name of Object.keys(sessionStorage).filter((each) => each.startsWith(form.dataset.drafts))) {
    const draft = draftAt(name);
    if (draft.code === code.defaultValue && draft.manifest === manifest.defaultValue) sessionStorage.removeItem(name);
  }
  const draft = draftAt(key);
  if (!draft) return;
  [code.value, manifest.value, note.value, hold.checked] = [draft.code, draft.manifest, draft.note, draft.hold];
  notice.hidden = false;
}

let leaving = false;
code.addEventListener("keydown", (event) => {
  const line = code.value.slice(0, code.selectionStart).split("\n").pop();
  const deeper = line.trimEnd().endsWith(":") ? INDENT : "";
  const text = { Tab: leaving ? "" : INDENT, Enter: `\n${line.match(/^\s*/)[0]}${deeper}` }[event.key];
  const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
  leaving = event.key === "Escape";
  if (!text || !isPlain) return;
  event.preventDefault();
  // Tab would wipe out a selection. This way of typing, alone, can be undone.
  if (event.key === "Enter" || code.selectionStart === code.selectionEnd) document.execCommand("insertText", false, text);
});

notice.querySelector("button").addEventListener("click", () => {
  if (!confirm("Discard your changes?")) return;
  sessionStorage.removeItem(key);
  form.reset();
  checkLengths();
  notice.hidden = true;
});

form.addEventListener("input", checkLengths);
form.addEventListener("input", save);
if ("refused" in form.dataset) save();
else restore();
checkLengths();
