// Which things on the board each move is made at, and which each move or event is about.

import { middleOf } from "./cells.js";
import { chipOf } from "./tray.js";

const at = (cell) => `cell-${cell}`;
const islandTargets = ({ island }) => [`name-${island}`, `land-${island}`];

/** Placements of one shape differ by a shift, so each has a different cell at its heart. */
function heartOf(cells) {
  const shape = cells.map(([x, y]) => [x - cells[0][0], y - cells[0][1]]);
  const [middleX, middleY] = middleOf(shape);
  const distances = shape.map(([x, y]) => Math.hypot(x - middleX, y - middleY));
  return cells[distances.indexOf(Math.min(...distances))];
}

// A move may have a chip in the tray as well.
const PLACES = {
  choose_start: ({ anchor }) => [at(anchor)],
  choose_action: ({ action }) => [`action-${action}`],
  set_course: ({ ship, course }) => [course.endsWith("_frame") ? course : `course-${ship}-${course}`],
  sail_to: ({ cell }) => [at(cell)],
  choose_island: islandTargets,
  place_field: ({ cells }) => [at(heartOf(cells))],
  choose_column: ({ plant }, seat, { components }) => [`column-${seat}-${components.plants.indexOf(plant)}`],
  build_warehouse: ({ cell }) => [at(cell)],
  advance: (_, seat, { view, components }) => [
    `step-${Math.min(view.players[seat].track + 1, components.track.end)}`,
  ],
  take_tile: ({ tile }) => [`tile-${tile}`],
  copy_tile: ({ tile }) => [`tile-${tile}`],
  choose_side: ({ side }) => [side],
  launch_black_ship: ({ cell }) => [at(cell)],
  choose_landing: islandTargets,
  land: ({ anchor }) => [at(anchor)],
  take_free_plant: ({ plant }, _, { components }) => [`supply-${components.plants.indexOf(plant)}`],
  lose_post: ({ cell }) => [at(cell)],
};

const placesOf = (move, seat, table) => PLACES[move.type]?.(move, seat, table) ?? [];

export const targets = (move, table) =>
  [...placesOf(move, table.view.prompts[0].seat, table), chipOf(move, table)].filter(Boolean);

const purse = (goods, seat) => `${goods}-${seat}`;

// The reasons for points that have a place on the board.
const SOURCES = {
  past_track_end: "pawn",
  track: "pawn",
  typhoon: "sandbag",
  warehouses: "columns",
  plant_sets: "columns",
  islands: "post",
  coins: "coin",
};

// A move that is not here is about the place at which it is made.
const SUBJECTS = {
  choose_start: ({ anchor, field }) => [at(anchor), at(field)],
  boost: ({ coins, fish }, seat) => [coins && purse("coin", seat), fish && purse("fish", seat)],
  set_course: ({ ship }, seat) => [`ship-${seat}-${ship}`],
  choose_island: ({ island }) => [`name-${island}`],
  choose_shape: ({ shape }, _, { components }) => [`shape-${Object.keys(components.shapes).indexOf(shape)}`],
  place_field: ({ cells }, _, { view }) =>
    view.fields.some((laid) => String(laid.cells) === String(cells)) ? [`field-${cells[0]}`] : [],
  sell_fish: (_, seat) => [purse("fish", seat), purse("coin", seat)],
  move_plants: ({ plants }, seat, { components }) =>
    plants.map((plant) => `column-${seat}-${components.plants.indexOf(plant)}`),
  activate_storage: (_, seat) => [purse("sandbag", seat)],
  advance: (_, seat) => [`pawn-${seat}`],
  choose_side: ({ side }, seat) => [side, `ship-${seat}-black`],
  choose_landing: ({ island }) => [`name-${island}`],
  take_free_plant: (move, seat, table) => PLACES.choose_column(move, seat, table),

  cubes_thrown: ({ action_space }) => action_space.map((action) => `action-${action}`),
  bonus_round_began: (_, __, { components }) =>
    Object.keys(components.cube_colours).map((action) => `action-${action}`),
  action_began: ({ action }) => [`action-${action}`],
  gained: ({ goods }, seat) => [purse(goods, seat)],
  plant_gained: (event, seat, table) =>
    event.to === "column" ? PLACES.choose_column(event, seat, table) : [`holding-${seat}`],
  post_built: ({ cell }) => [at(cell)],
  island_finished: ({ island }) => [`island-${island}`],
  scored: ({ reason, tile }, seat) => [
    `score-${seat}`,
    tile && `tile-${tile}`,
    reason in SOURCES && `${SOURCES[reason]}-${seat}`,
  ],
  typhoon_struck: () => ["typhoon"],
  typhoon_repelled: (_, seat) => [purse("sandbag", seat)],
  shore_flooded: (_, seat) => [purse("sandbag", seat)],
  season_began: () => ["typhoon"],
};

export const about = (record, table, seat) =>
  (SUBJECTS[record.type] ?? placesOf)(record, record.seat ?? seat, table).filter(Boolean);
