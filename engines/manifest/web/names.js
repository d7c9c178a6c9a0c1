// The names by which moves and events find things on the board.

const named =
  (kind) =>
  (...parts) =>
    [kind, ...parts].join("-").replaceAll(/\s/g, "_");

export const the = {
  place: named("place"),
  stock: named("stock"),
  contract: named("contract"),
  pile: named("pile"),
  slot: named("slot"),
  onSale: named("sale"),
  // These begin with a seat.
  seat: named("seat"),
  ship: named("ship"),
  berth: named("berth"),
  hold: named("hold"),
  token: named("token"),
  hand: named("hand"),
  held: named("held"),
  played: named("played"),
  secrets: named("secrets"),
  spareDefence: named("spare-defence"),
  whammy: named("whammy"),
  // The button that is drawn for a move with no place of its own.
  choice: (move) => named("choice")(...Object.values(move)),
};

export const shipLetter = (ship) => "AB"[ship];

/** An id ends with what tells its copies apart, in brackets, which the card's face shows anyway. */
export const cardTitle = (id) => id.replace(/\s*\(.*\)$/, "");
