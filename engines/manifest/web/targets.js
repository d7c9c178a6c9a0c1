// Where each move is made, and what each move and event is about.

import { byId } from "/static/ladder/drawing/layout.js";
import { portsOf } from "./map.js";
import { the } from "./names.js";

function payment(move, { seat, prompts: [prompt], current }) {
  // Adding to a payment spends a card for little, so a click on the card itself must not do it.
  if (prompt.type === "acting" && !move.rented) return the.choice(move);
  const waits = prompt.type === "paying_move" && current.whammies?.includes(move.card);
  return (waits ? the.whammy : the.held)(seat, move.card);
}

const contract = (move) => the.contract(move.contract);
const held = ({ card }, { seat }) => the.held(seat, card);
const token = ({ ship, hold, cargo }, { seat }) => the.token(seat, ship, hold, cargo);

// Moves that only decline or accept are left to the list.
const TARGETS = {
  donate: contract,
  place_ship: ({ at }) => the.place(at),
  sail: ({ to }) => the.place(to),
  load: (move, { seat, companies }) => [
    the.choice(move),
    the.place(companies[seat].ships[move.ship].at),
  ],
  dump: the.choice,
  deliver: contract,
  deliver_half: the.choice,
  buy_contract: () => "contract-deck",
  redeploy: ({ ship }, { seat }) => the.ship(seat, ship),
  use_ability: held,
  buy_card: ({ card }) => the.onSale(card),
  cycle: () => "deck",
  upgrade: the.choice,
  pay: payment,
  stow: ({ ship, hold }, { seat }) => the.hold(seat, ship, hold),
  unload: token,
  give_up: token,
  trade: ({ hold, give }, { seat, prompts }) => the.token(seat, prompts[0].ship, hold, give),
  choose_ship: ({ seat, ship }) => the.ship(seat, ship),
  choose_victim: ({ seat }) => the.seat(seat),
  push: ({ to }) => the.place(to),
  roll: () => "dice",
  defend: held,
  defend_again: (_, { seat }) => the.spareDefence(seat),
  put_contract: contract,
  next_pile: (_, { prompts }) => the.pile(prompts[0].pile + 1),
  swap_contract: ({ give, take }) => [give, take].map((id) => the.contract(id)),
  replace: ({ slot }) => the.slot(slot),
  discard: held,
};

export const targets = (move, { view }) => [TARGETS[move.type]?.(move, view) ?? []].flat();

// What a record concerns beyond the things that its fields name.
const ALSO = {
  buy_contract: () => ["contract-deck"],
  cycle: () => ["deck"],
  roll: () => ["dice"],
  rolled: () => ["dice"],
  defend_again: (seat) => [the.spareDefence(seat)],
  drew_cards: (seat) => [the.hand(seat)],
  drew_contract: (seat) => [the.secrets(seat)],
  reshuffled: (seat) => [seat === null ? "deck" : the.seat(seat)],
  choose_victim: (seat) => [the.seat(seat)],
  turn_began: (seat) => [the.seat(seat)],
  target_reached: (seat) => [the.seat(seat)],
};

function contractAndPorts(id, components) {
  const { cargo, destination } = byId(components.contracts).get(id);
  const sources = cargo.flatMap((each) => portsOf(each, components));
  return [the.contract(id), the.place(destination), ...sources.map((port) => the.place(port.id))];
}

/** Moves and events use the same field for the same kind of thing. */
export function about(record, { components }, mover) {
  const { type, ship, hold, pile, slot, card, cards, rented, give, take } = record;
  const seat = record.seat ?? mover ?? null;
  const swapped = type === "swap_contract";
  const given = (...values) => values.flat().filter((value) => value !== undefined && value !== null);
  const forSale = given(rented, type === "buy_card" ? card : null);
  return [
    given(ship).map(() => (hold ? the.hold(seat, ship, hold) : the.ship(seat, ship))),
    given(record.at, record.to).map((id) => the.place(id)),
    given(record.cargo, swapped ? [] : [give, take]).map((id) => the.stock(id)),
    given(record.contract, swapped ? [give, take] : []).map((id) => contractAndPorts(id, components)),
    given(card, cards).map((id) => [the.held(seat, id), the.played(seat, id)]),
    forSale.map((id) => the.onSale(id)),
    given(pile).map((index) => the.pile(index)),
    given(slot).map((index) => the.slot(index)),
    ALSO[type]?.(seat) ?? [],
  ].flat(2);
}
