// What spaces and cards are called, and what they do. The names are those of names.py.

const SPACES = {
  "factory-left": "Export Factory",
  "factory-middle": "Shared Factory",
  "factory-right": "Expert Factory",
  "mine-left": "Deep Mine",
  "mine-middle": "Shared Mine",
  "mine-right": "Expert Mine",
  "university-laborers": "Laborer School",
  "university-engineer": "Engineer School",
  "university-scientist": "Scientist School",
  "university-choice": "Private School",
  "air-strike-left": "Air Strike 1",
  "air-strike-right": "Air Strike 2",
};
const FUELS = { U: "Uranium", P: "Plutonium" };

export function nameOf(id) {
  const [, fuel, number] = id.match(/^([UP])(\d+)$/) ?? [];
  if (fuel) return `${FUELS[fuel]} ${Number(number)}`;
  const words = id.split("-").map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  return SPACES[id] ?? words.join(" ");
}

export const counted = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;

function quantity([name, count]) {
  if (name === "money") return `$${count}`;
  return `${count} ${count === 1 ? name.replace("spies", "spy").replace(/s$/, "") : name}`;
}

export const goodsText = (bundle) => Object.entries(bundle).map(quantity).join(" and ");

const eitherText = (bundles) => bundles.map(goodsText).join(" or ");

function crewText(needs) {
  const kindOf = (need) => (need === "any" ? "worker" : need.replaceAll("_", " "));
  return [...Map.groupBy(needs, kindOf)]
    .map(([kind, all]) => counted(all.length, kind))
    .join(" and ");
}

export const bombCrew = ({ engineers, scientists }) => [
  ...Array(engineers).fill("engineer"),
  ...Array(scientists).fill("scientist"),
];

const ACTIONS = {
  construction: "Buy a building from the market. Any number of workers may stand here.",
  air_strike: "Offer deals, then spend fighters on rivals' aircraft and bombers on their buildings.",
  repair: "Mend damage on your buildings. Rivals may then pay to mend theirs.",
  design_bomb: "Everyone drafts one of the designs in secret, and you get the last one too.",
  espionage: "This turn, each of your spies opens one rival building to you.",
};

/** Of a space or a building. */
export const workText = ({ workers, costs, outputs, action, rivals_gain, bribe }) =>
  [
    `Needs ${crewText(workers)}.`,
    costs.length && `Costs ${eitherText(costs)}.`,
    outputs.length && `Gives ${eitherText(outputs)}.`,
    rivals_gain && `Each rival gains ${goodsText(rivals_gain)}.`,
    bribe && `The bribe pile grows by $${bribe}.`,
    ACTIONS[action],
  ]
    .filter(Boolean)
    .join(" ");

export const bombText = (bomb) =>
  `Needs ${crewText(bombCrew(bomb))}. Costs ${bomb.fuel_needed} ${bomb.fuel}. Scores ${bomb.points}` +
  (bomb.tested_points ? `, or ${bomb.tested_points} once you have tested another.` : ".");
