// The main board: its spaces and their workers, the market, the designs and the tracks.

import { html, seatLabel } from "/static/ladder/drawing/draw.js";
import { amount, coin, icon } from "/static/ladder/drawing/art.js";
import { area, box, deck, face, note, pan, row, shelf, spoken, track } from "/static/ladder/drawing/layout.js";
import { BLAST, CLOUD, GOODS, SKYLINES, printedWorker, workerArt } from "./art.js";
import { bombCard, buildingCard, crew, goods, recipe } from "./cards.js";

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
  air_strike: () => [icon(GOODS.fighters), icon(GOODS.bombers), note("→"), icon(BLAST, "Damage")],
  repair: () => [note("mends"), icon(BLAST, "Damage")],
  design_bomb: () => note("starts a draft"),
};

function space(site, table) {
  const { board, prompt } = table.view;
  return html(
    "div",
    { class: `space ${prompt?.site === site.id ? "in-use" : ""}`, title: site.id },
    crew(site.workers, board[site.id] ?? [], table),
    recipe(site),
    site.action in EFFECTS && box("side aside", EFFECTS[site.action]()),
    site.rivals_gain && box("side aside", note("rivals"), goods(site.rivals_gain)),
    site.bribe > 0 && box("side aside", note("bribe"), coin(site.bribe)),
  );
}

const district = (kind, spaces, ...contents) =>
  html(
    "section",
    { class: `district ${kind}`, style: `flex-grow: ${spaces}` },
    html("h4", { class: "roof" }, icon(SKYLINES[kind]), spoken(kind)),
    contents,
  );

function market(site, table) {
  const { view, components } = table;
  const stall = (id, index) => {
    const { price, free_for_engineer, takes_bribes, bribe } = components.market[index];
    return box(
      "stall",
      buildingCard({ id }, table),
      box(
        "side",
        coin(price),
        free_for_engineer && [note("/"), icon(printedWorker("engineer"), "Free for an engineer")],
        takes_bribes && note(`+$${view.bribes}`),
        bribe > 0 && note("+ bribe"),
      ),
    );
  };
  const stalls = box(
    "stalls",
    view.market.map(stall),
    deck("building", "Buildings in the deck", view.building_deck_size),
  );
  return district("construction", 1, box("spaces", space(site, table), pan("The market", stalls)));
}

export function mainBoard(table) {
  const districts = Map.groupBy(table.components.spaces, districtOf);
  return box(
    "main-board",
    [...districts].map(([kind, sites]) =>
      kind === "construction"
        ? market(sites[0], table)
        : district(
            kind,
            sites.length,
            box(
              "spaces",
              sites.map((site) => space(site, table)),
            ),
          ),
    ),
  );
}

export function designs(table) {
  const { bomb_row, bomb_deck_size } = table.view;
  const cards = bomb_row.map((id) => bombCard({ id }, table));
  return area(
    "designs",
    "Bomb designs",
    row(cards, deck("bomb", "Designs in the deck", bomb_deck_size)),
  );
}

export const testCounter = (points) =>
  face("test-counter", "A test counter", amount(CLOUD, points, "points for a test"));

export function generalSupply({ view, names }) {
  const contractors = Object.entries(view.contractors).map(([kind, count]) =>
    box("stock", amount(workerArt(kind, null), count, `${kind} contractors`), note(`${kind}s`)),
  );
  const deal = ({ dealer, partner, target }) =>
    html(
      "div",
      { class: "deal" },
      [seatLabel(dealer, names), " and ", seatLabel(partner, names)],
      target === null ? " keep a truce" : [" strike ", seatLabel(target, names)],
    );
  return area(
    "supply",
    "General supply",
    box("shelves", shelf("Contractors", contractors), shelf("Bribes", coin(view.bribes))),
    shelf("Test counters", view.test_counters.map(testCounter)),
    shelf("Deals", view.deals.map(deal)),
  );
}

export const tracks = ({ view, components, names }) =>
  box(
    "areas",
    ["uranium", "plutonium", "spies"].map((name) => {
      const held = view.nations.map((nation) => nation[name]);
      // A set may leave a track without a limit.
      const end = components.track_limits[name] ?? Math.max(...held);
      return area(`gauge ${name}`, [icon(GOODS[name]), spoken(name)], track(end, held, names));
    }),
  );
