// The names of the things on the board, and which of them each move and event concerns.

/** A space, a building or a bomb. */
export const site = (id) => `site-${id}`;

/** What a seat holds: a kind of goods, or its "workers", "hand", "test", "deals" or "score". */
export const held = (seat, what) => `${what}-of-${seat}`;

/** A button that is drawn for one move alone. */
export const choice = (move) => `choice-${JSON.stringify(move)}`;

export const rivalChoice = (seat) => `rival-${seat}`;

const panel = (seat) => `seat-${seat}`;
const WORKERS = ["laborers", "engineers", "scientists"];

const stocks = (seat, goods) =>
  Object.keys(goods).map((name) => held(seat, WORKERS.includes(name) ? "workers" : name));

export function targets(move) {
  switch (move.type) {
    case "use_space":
      return [site(move.space)];
    case "use_building":
    case "buy":
    case "bombing_run":
    case "repair":
      return [site(move.building)];
    case "build_bomb":
    case "draft_bomb":
      return [site(move.bomb)];
    case "fighter_attack":
      return [held(move.rival, `${move.aircraft}s`)];
    case "offer_truce":
    case "offer_joint_strike":
      return [rivalChoice(move.rival)];
    case "take_bonus":
    case "retrieve":
    case "load_bomb":
    case "test_bomb":
    case "assign":
    case "pay":
    case "take":
    case "recruit":
      return [choice(move)];
    default:
      return [];
  }
}

export function about(record, _table, mover) {
  const seat = record.seat ?? mover;
  switch (record.type) {
    case "take_bonus":
    case "retrieve":
    case "assign":
      return [held(seat, "workers")];
    case "recruit":
      return [held(seat, "workers"), ...(record.contractors ? ["contractors"] : [])];
    case "workers_returned":
      return [
        ...record.permanent.flatMap((count, owner) => (count ? held(owner, "workers") : [])),
        ...(record.contractors ? ["contractors"] : []),
      ];
    case "pay":
    case "take":
    case "paid":
    case "gained":
    case "shot_down":
      return stocks(seat, record.goods);
    case "load_bomb":
      return [site(record.bomb)];
    case "test_bomb":
      return [site(record.bomb), held(seat, "test")];
    case "counter_taken":
      return [held(seat, "test")];
    case "offer_truce":
      return [panel(record.rival)];
    case "offer_joint_strike":
      return [panel(record.rival), panel(record.target)];
    case "accept":
      return [held(seat, "deals")];
    case "deal_ended":
      return [panel(record.dealer), panel(record.partner)];
    case "released":
      return [panel(seat), panel(record.target)];
    case "damage_changed":
      return [site(record.building)];
    case "bribes_changed":
      return ["bribes"];
    case "market_dealt":
      return record.buildings.map(site);
    case "row_dealt":
      return record.bombs.map(site);
    case "packet_received":
      return record.bombs?.map(site) ?? [panel(seat)];
    case "last_design_kept":
    case "played_in_secret":
      return [record.bomb ? site(record.bomb) : held(seat, "hand")];
    case "score_changed":
      return [held(seat, "score")];
    case "turn_began":
      return [panel(seat)];
    default:
      return targets(record);
  }
}
