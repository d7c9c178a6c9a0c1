// One player's board: goods, sandbag storage, and a column for each plant.

import { html } from "/static/ladder/drawing/draw.js";
import { amount, icon } from "/static/ladder/drawing/art.js";
import { badge, box, note, playerPanel, row, shelf, times } from "/static/ladder/drawing/layout.js";
import { FISH, MONEY, PLANTS, SANDBAG, post, warehouse } from "./art.js";
import { tile } from "./city.js";

/** A warehouse that has been built uncovers its column's next factor. */
function column(plant, index, player, seat, { warehouse_costs, warehouse_factors }) {
  const built = player.warehouses_built[plant];
  const level = (cost, i) =>
    i < built ? box("vacated") : icon(warehouse(seat), `A ${plant} warehouse, for ${cost} AP`);
  return box(
    "column",
    box("levels", warehouse_costs.map(level)),
    amount(PLANTS[index], player.columns[plant], plant),
    html(
      "b",
      { class: built ? "factor" : "factor none", title: "Points for each plant" },
      `×${warehouse_factors[built]}`,
    ),
  );
}

export function playerBoard(player, seat, { view, components, names }) {
  const storage = times(player.storage, (i) =>
    box("bay", i < player.sandbags && icon(SANDBAG, "A sandbag", "sandbag")),
  );
  const held = components.plants.map((plant, index) =>
    times(player.holding[plant], () => icon(PLANTS[index], plant, "held")),
  );
  return playerPanel(
    { seat, names, score: player.score, acting: view.to_act === seat },
    box(
      "goods",
      amount(MONEY, player.coins, "coins"),
      amount(FISH, player.fish, "fish"),
      amount(post(seat), player.posts_left, "posts left"),
      view.first_player === seat && badge("first"),
      player.has_free_plant && badge("free plant"),
    ),
    shelf("Storage", storage),
    box(
      "columns",
      components.plants.map((plant, index) => column(plant, index, player, seat, components)),
    ),
    box("holding", row(note("Holding"), held)),
    player.tiles.map((name) => tile(name, components)),
  );
}
