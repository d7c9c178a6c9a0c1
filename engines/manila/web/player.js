// One player's board: goods, sandbag storage, and a column for each plant.

import { html } from "/static/ladder/drawing/draw.js";
import { amount, icon } from "/static/ladder/drawing/art.js";
import { badge, box, note, playerPanel, thing, times } from "/static/ladder/drawing/layout.js";
import { FISH, MONEY, PLANTS, SANDBAG, post, warehouse } from "./art.js";
import { tile } from "./city.js";

/** A warehouse that has been built uncovers its column's next factor. */
function column(plant, index, player, seat, { warehouse_costs, warehouse_factors }) {
  const built = player.warehouses_built[plant];
  const level = (cost, i) =>
    i < built ? box("vacated") : icon(warehouse(seat), `A ${plant} warehouse, for ${cost} AP`);
  return thing(
    `column-${seat}-${index}`,
    box(
      "column",
      box("levels", warehouse_costs.map(level)),
      amount(PLANTS[index], player.columns[plant], plant),
      html(
        "b",
        { class: built ? "factor" : "factor none", title: "Points for each plant, each season" },
        `×${warehouse_factors[built]}`,
      ),
    ),
  );
}

export function playerBoard(player, seat, { view, components, names, roles }) {
  const storage = times(player.storage, (i) =>
    box("bay", i < player.sandbags && icon(SANDBAG, "A sandbag", "sandbag")),
  );
  const held = components.plants.map((plant, index) =>
    times(player.holding[plant], () => thing("held", icon(PLANTS[index], plant, "held"))),
  );
  const columns = components.plants.map((plant, i) => column(plant, i, player, seat, components));
  const panel = playerPanel(
    { seat, names, score: player.score, acting: roles?.[seat] ?? view.to_act === seat },
    box(
      "goods",
      thing(`coin-${seat}`, amount(MONEY, player.coins, "coins")),
      thing(`fish-${seat}`, amount(FISH, player.fish, "fish")),
      amount(post(seat), player.posts_left, "posts left"),
      view.seat === seat && html("span", { class: "flag you" }, "you"),
      view.first_player === seat && badge("first"),
      player.has_free_plant && badge("free plant"),
    ),
    thing(`columns-${seat}`, box("columns", columns)),
    box(
      "stores",
      thing(`sandbag-${seat}`, box("store", note("Storage"), storage)),
      box("store", thing(`holding-${seat}`, note("Holding")), held),
    ),
    player.tiles.length > 0 && box("tiles", player.tiles.map((name) => tile(name, components))),
  );
  thing(`score-${seat}`, panel.querySelector(".score"));
  panel.classList.toggle("own", view.seat === seat);
  return panel;
}
