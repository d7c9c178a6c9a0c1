// A person's seat in a game. The page knows only what that seat is sent.

import { html } from "../drawing/draw.js";
import { getJson, insisting, pause, postJson } from "./fetching.js";
import { isRepeat, listenForPointing } from "./pointing.js";
import { createStage, rolesOf } from "./stage.js";

// It asks less often as a wait goes on.
const [FIRST_POLL_MS, LONGEST_POLL_MS, POLL_GROWTH] = [200, 3000, 1.1];

export async function takeSeat(root) {
  const base = root.dataset.seat;
  let sight = await insisting(root, () => getJson(`${base}sight/`));
  const [seat, names] = [sight.seat, [...sight.names]];
  const stage = await createStage(root, sight.components, names);
  const question = html("p", { class: "question", role: "status" });
  const list = html("ul", { class: "moves", "aria-label": "Your moves" });
  const notice = html("p", { class: "notice", role: "alert" });
  let [offers, busy, pollMs, isCutOff] = [[], false, FIRST_POLL_MS, false];
  // The view after this seat's last move, from which the board's marks are counted.
  let [before, hadFocus] = [null, false];

  const isOver = () => Boolean(sight.outcome || sight.stopped);

  const button = (offer) =>
    html(
      "button",
      {
        type: "button",
        "data-index": offer.index,
        click: (event) => isRepeat(event) || play(offer),
        ...stage.lighting(offer.move, seat, true),
      },
      stage.named(offer.text),
    );

  function headline() {
    if (isOver()) return "The end";
    if (sight.out.includes(seat)) return "You are out of the game";
    return offers.length ? "Your move" : `Waiting for ${names[sight.to_act]}`;
  }

  function narrate() {
    const own = sight.told.findLastIndex(({ mover }) => mover === seat);
    if (own >= 0) for (const old of stage.narration.children) old.classList.remove("fresh");
    stage.append(sight.told.map((told, i) => stage.entry(told, i >= own ? "fresh" : "")));
    stage.scrollTo(stage.narration.querySelector(".fresh"));
  }

  function draw() {
    const { asked, outcome, out, verdict, note, stopped } = sight;
    offers = (stopped || !asked ? [] : asked.moves).map((offer, index) => ({ ...offer, index }));
    const roles = rolesOf(names, stopped ? null : sight.to_act, "to move", out);
    stage.show({ ...sight, roles, before, moves: offers.map(({ move }) => move) });
    stage.heading.textContent = headline();
    question.replaceChildren(...stage.named(verdict || note || asked?.question || ""));
    question.classList.toggle("verdict", isOver());
    hadFocus ||= list.contains(document.activeElement) && document.activeElement.matches(":focus-visible");
    // Those that cannot be pointed at come first, where they need no scrolling.
    const aims = ({ move }) => Number(Boolean(stage.board?.targets(move).length));
    const listed = offers.toSorted((a, b) => aims(a) - aims(b));
    list.replaceChildren(...listed.map((offer) => html("li", null, button(offer))));
    list.scrollTop = 0;
    if (hadFocus && offers.length) {
      list.querySelector("button").focus({ preventScroll: true });
      hadFocus = false;
    }
    closeMenu();
    hintButton.hidden = !offers.length;
    resignButton.hidden = isOver() || out.includes(seat);
    replayLink.hidden = !outcome;
    root.dataset.at = sight.at;
  }

  /** An answer to an earlier request may come late, and then knows nothing new. */
  function take(answer, since) {
    if (since !== sight.at) return;
    const gist = ({ at, names: who, note, stopped }) => JSON.stringify([at, who, note, stopped]);
    if (gist(answer) === gist(sight)) return;
    // With no new move, the answer has only that much. A friend's name comes as they sit down.
    sight = { ...sight, told: [], ...answer };
    names.splice(0, names.length, ...answer.names);
    pollMs = FIRST_POLL_MS;
    draw();
    narrate();
  }

  async function refresh() {
    const since = sight.at;
    try {
      take(await getJson(`${base}sight/?since=${since}`), since);
      if (isCutOff) notice.textContent = "";
      isCutOff = false;
    } catch (error) {
      notice.textContent = error.passing ? `${error.message} Your game is kept. Trying again…` : error.message;
      isCutOff = true;
    }
  }

  /** One request at a time. Whatever goes wrong, the page then shows how the game stands. */
  async function send(route, body, use) {
    if (busy) return;
    busy = true;
    root.ariaBusy = "true";
    notice.textContent = "";
    const at = sight.at;
    try {
      use(await postJson(`${base}${route}/`, { at, ...body }), at);
    } catch (error) {
      await refresh();
      if (!isCutOff) notice.textContent = error.message;
    } finally {
      busy = false;
      root.ariaBusy = "false";
    }
  }

  function play({ index }) {
    send("move", { index }, (answer, since) => {
      before = sight.view;
      take(answer, since);
    });
  }

  const hint = () =>
    send("hint", {}, ({ index }, at) => {
      if (at !== sight.at) return;
      const suggested = list.querySelector(`[data-index="${index}"]`);
      if (!suggested.classList.contains("hinted")) suggested.append(html("strong", null, " (hint)"));
      suggested.classList.add("hinted");
      suggested.focus();
    });

  const resign = () => confirm("Resign? You will be placed last.") && send("resign", {}, take);

  const hintButton = html("button", { type: "button", title: "What the house bot search would play", click: hint }, "Hint");
  const resignButton = html("button", { type: "button", click: resign }, "Resign");
  const replayLink = html("a", { class: "button primary", href: `${base}replay/` }, "Watch the replay");
  const closeMenu = stage.board ? listenForPointing(stage.board, seat, () => offers, button, play) : () => {};
  stage.now.append(question, notice, list);
  stage.heading.after(html("div", { class: "asks" }, hintButton, resignButton, replayLink));
  root.classList.add("seated");
  stage.mount();
  draw();
  narrate();

  // Even on its own turn, as another tab may move, but then only when the reader comes back.
  addEventListener("focus", () => busy || isOver() || refresh());
  for (let waited = 0; !isOver(); waited += FIRST_POLL_MS) {
    await pause(FIRST_POLL_MS);
    if (busy || waited < pollMs - FIRST_POLL_MS || (offers.length && !isCutOff)) continue;
    [waited, pollMs] = [-FIRST_POLL_MS, Math.min(pollMs * POLL_GROWTH, LONGEST_POLL_MS)];
    await refresh();
  }
}
