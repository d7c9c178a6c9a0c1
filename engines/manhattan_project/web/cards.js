// Buildings and bombs, and the picture language that they share with the main board's spaces.

import { html, svg } from "/static/ladder/drawing/draw.js";
import { amount, coin, icon, picture } from "/static/ladder/drawing/art.js";
import { box, face, note, spoken, times } from "/static/ladder/drawing/layout.js";
import { BLAST, CASINGS, GOODS, SKYLINES, printedWorker, workerArt } from "./art.js";

export const worker = ({ kind, owner }, { names }) =>
  icon(
    workerArt(kind, owner),
    `${owner === null ? "Contractor" : names[owner]}: ${kind}`,
    "worker",
  );

export const goods = (bundle) =>
  Object.entries(bundle).map(([name, count]) =>
    name === "money" ? coin(count) : amount(GOODS[name], count, name),
  );

const either = (options) => options.map((option, i) => [i > 0 && note("/"), option]);

const needed = (need) =>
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
        "crew manned",
        workers.map((one) => worker(one, table)),
      )
    : box("crew", needs.map(needed));

export const recipe = ({ costs, outputs }) =>
  box(
    "recipe",
    costs.length > 0 && box("side", either(costs.map(goods))),
    outputs.length > 0 && box("side", note("→"), either(outputs.map(goods))),
  );

export function buildingCard({ id, damage = 0, workers = [] }, table) {
  const building = table.buildings.get(id);
  return face(
    `building ${building.kind} ${damage ? "damaged" : ""}`,
    id,
    box("roof", icon(SKYLINES[building.kind]), spoken(building.kind)),
    crew(building.workers, workers, table),
    recipe(building),
    damage > 0 && box("damage", amount(BLAST, damage, "damage")),
  );
}

/** A design or, given its present `points`, a bomb that has been built. */
export function bombCard({ id, points, loaded, workers = [] }, table) {
  const bomb = table.bombs.get(id);
  const built = points !== undefined;
  const needs = [
    ...times(bomb.scientists, () => "scientist"),
    ...times(bomb.engineers, () => "engineer"),
  ];
  const printed = [
    bomb.points,
    bomb.tested_points && html("small", { title: "After a test" }, `/${bomb.tested_points}`),
  ];
  const loading = loaded ? [icon(GOODS.bombers), "Loaded"] : [note("load"), coin(bomb.load_cost)];
  return face(
    `bomb ${built ? "built" : "design"}`,
    id,
    box(
      "warhead",
      picture(
        "casing",
        "0 0 48 24",
        `A ${bomb.fuel} bomb`,
        CASINGS[bomb.fuel].map((layer) => svg("path", layer)),
      ),
      html("b", { title: "Points" }, built ? points : printed),
    ),
    crew(built ? [] : needs, workers, table),
    box("side", !built && amount(GOODS[bomb.fuel], bomb.fuel_needed, bomb.fuel), loading),
  );
}
