// Buildings and bombs, and the picture language that they share with the main board's spaces.

import { html, svg } from "/static/ladder/drawing/draw.js";
import { amount, coin, icon, picture } from "/static/ladder/drawing/art.js";
import { box, face, note, thing } from "/static/ladder/drawing/layout.js";
import { BLAST, CASINGS, CLOUD, GOODS, SKYLINES, printedWorker, workerArt } from "./art.js";
import { choice, site } from "./things.js";
import { bombCrew, nameOf } from "./words.js";

export const worker = ({ kind, owner }, { names }) =>
  icon(
    workerArt(kind, owner),
    `${owner === null ? "Contractor" : names[owner]}: ${kind}`,
    "worker",
  );

/** An amount that is only printed on something. The viewer would ring an `.amount` as a piece. */
export function printed(art, count, label) {
  const element = amount(art, count, label);
  element.className = "printed-amount";
  return element;
}

export const goods = (bundle) =>
  Object.entries(bundle).map(([name, count]) =>
    name === "money" ? coin(count) : printed(GOODS[name], count, name),
  );

const either = (options) => options.map((option, i) => [i > 0 && note("/"), option]);

export const needed = (need) =>
  either(
    need
      .split("_or_")
      .map((kind) =>
        icon(printedWorker(kind), `Needs: ${kind === "any" ? "any worker" : kind}`, "need"),
      ),
  );

/** Whoever stands on a site or, while it is free, the workers that it asks for. */
export const crew = (needs, workers, table) =>
  workers.length
    ? box(
        `crew manned ${workers.length > 4 ? "throng" : ""}`,
        workers.map((one) => worker(one, table)),
      )
    : box("crew", needs.map(needed));

export const recipe = ({ costs, outputs }) =>
  box(
    "recipe",
    costs.length > 0 && box("side", either(costs.map(goods))),
    outputs.length > 0 && box("side", note("→"), either(outputs.map(goods))),
  );

export const chip = (name, label, ...children) =>
  thing(name, html("span", { class: "chip", title: label }, children));

export const choices = (chips) =>
  chips.length > 0 && html("div", { class: "choices", "data-choices": "" }, chips);

/** What passes with a decision is drawn round a site, so that the site is not marked as changed. */
export const holder = (id, { view }, element, ...beside) =>
  box(`holder ${view.prompt?.site === id ? "in-use" : ""}`, thing(site(id), element), beside);

/** Where a card is too narrow, it is the word that is cut, and never the number. */
const roof = (id) =>
  box(
    "roof",
    nameOf(id)
      .split(/ (?=\d+$)/)
      .map((part) => html("span", null, part)),
  );

export function buildingCard({ id, damage = 0, workers = [] }, table) {
  const building = table.buildings.get(id);
  const card = face(
    `building ${building.kind} ${damage ? "damaged" : ""}`,
    nameOf(id),
    icon(SKYLINES[building.kind], null, "skyline"),
    roof(id),
    crew(building.workers, workers, table),
    recipe(building),
    damage > 0 && box("damage", printed(BLAST, damage, "damage")),
  );
  return holder(id, table, card);
}

const BOMB_ACTIONS = { load_bomb: "Load", test_bomb: "Test" };

/** A design or, given its present `points`, a bomb that has been built. */
export function bombCard({ id, points = null, loaded = false, workers = [] }, table) {
  const bomb = table.bombs.get(id);
  const built = points !== null;
  const promised = [
    bomb.points,
    bomb.tested_points && html("small", { title: "After a test" }, `/${bomb.tested_points}`),
  ];
  const loading = loaded
    ? [icon(GOODS.bombers), "Loaded"]
    : [built ? note("load") : icon(GOODS.bombers, "To load it"), coin(bomb.load_cost)];
  const card = face(
    `bomb ${bomb.fuel} ${built ? "built" : "design"}`,
    nameOf(id),
    roof(id),
    box(
      "warhead",
      picture(
        "casing",
        "0 0 48 24",
        `A ${bomb.fuel} bomb`,
        CASINGS[bomb.fuel].map((layer) => svg("path", layer)),
      ),
      html("b", { title: "Points" }, points ?? promised),
    ),
    crew(built ? [] : bombCrew(bomb), workers, table),
    box("side", !built && goods({ [bomb.fuel]: bomb.fuel_needed }), box("side", loading)),
  );
  const actions = table.moves
    .filter((move) => move.type in BOMB_ACTIONS && move.bomb === id)
    .map((move) => chip(choice(move), null, BOMB_ACTIONS[move.type]));
  return holder(id, table, card, choices(actions));
}

export const testCounter = (points) =>
  face("test-counter", "A test counter", printed(CLOUD, points, "points for a test"));
