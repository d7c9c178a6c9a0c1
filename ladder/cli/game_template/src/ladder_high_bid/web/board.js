// Draws one position in the viewer. Without this file, it shows the scores and the narration.

import { back, box, face, playerPanel, shelf, status, times } from "/static/ladder/drawing/layout.js";

const ROUNDS = { short: 4, long: 7 };

const card = (kind, value) => face(kind, `${kind} ${value}`, value);

/** `view` is a spectator's in a live match, and has every hand face up in a replay. */
export function draw({ view, names }) {
  const [players, rounds] = [names.length, ROUNDS[view.options.length]];
  // The lead passes to the left each round.
  const bidder = (index) => (Math.floor(index / players) + index) % players;

  function player(hand, seat) {
    const bids = view.bids.filter((_, index) => bidder(index) === seat);
    const held = hand
      ? hand.map((value) => card("held", value))
      : times(rounds - bids.length, () => back("held", "A hidden card"));
    return playerPanel(
      { seat, names, score: view.scores[seat], acting: seat === view.to_act },
      shelf("Hand", held),
      shelf("Bids", bids.map((value) => card("bid", value))),
    );
  }

  return box(
    "game bidding",
    status(view.to_act === null ? "Game over" : `Round ${view.prizes.length} of ${rounds}`),
    shelf("Prizes", view.prizes.map((value) => card("prize", value))),
    box("players", view.hands.map(player)),
  );
}
