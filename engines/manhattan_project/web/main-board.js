// The main board: its spaces and their workers.

import { html } from "/static/ladder/drawing/draw.js";
import { icon } from "/static/ladder/drawing/art.js";
import { box, note } from "/static/ladder/drawing/layout.js";
import { BLAST, SKYLINES } from "./art.js";
import { crew, goods, holder, recipe } from "./cards.js";
import { nameOf } from "./words.js";

// Where a producing space belongs, by the first thing that it gives.
const DISTRICTS = {
  money: "factory",
  fighters: "aircraft",
  bombers: "aircraft",
  yellowcake: "mine",
  laborers: "university",
  engineers: "university",
  scientists: "university",
  plutonium: "reactor",
  uranium: "enrichment",
  spies: "espionage",
};

const districtOf = ({ action, outputs }) =>
  action === "produce" ? DISTRICTS[Object.keys(outputs[0])[0]] : action;

// What the spaces that give no goods do.
const EFFECTS = {
  construction: () => note("buy a building"),
  air_strike: () => [note("strike"), icon(BLAST, "Damage")],
  repair: () => [note("mend"), icon(BLAST, "Damage")],
  design_bomb: () => note("draft designs"),
};

function space(site, table) {
  const district = districtOf(site);
  const element = html(
    "div",
    { class: `space ${district}`, title: nameOf(site.id) },
    icon(SKYLINES[district], null, "skyline"),
    box("roof", nameOf(site.id)),
    crew(site.workers, table.view.board[site.id] ?? [], table),
    box(
      "terms",
      recipe(site),
      site.action in EFFECTS && box("side", EFFECTS[site.action]()),
      site.rivals_gain && box("side aside", note("rivals"), goods(site.rivals_gain)),
      site.bribe > 0 && box("side aside", note("bribe"), goods({ money: site.bribe })),
    ),
  );
  return holder(site.id, table, element);
}

export const mainBoard = (table) =>
  box(
    "main-board",
    table.components.spaces.map((site) => space(site, table)),
  );
