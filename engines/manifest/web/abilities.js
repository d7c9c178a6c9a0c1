// What each card does, as its face says it.

const PLAIN = "No ability: only Move or dollars.";
const PIRACY = "A rival's laden ship at sea rolls. Keep what it loses.";

export const ABILITIES = {
  bank_draft: PLAIN,
  bees_knees: "Draw a card, and take these dollars too.",
  cash_crisis: "A rival spends nothing in their next turn.",
  coast_guard_rescue: "Stops any card against you, or a red-water roll.",
  contract_confusion: "Rearrange the public piles.",
  contract_shuffle: "Take the top contract free, then make one public.",
  contract_up: "Take the top contract free.",
  dockside_theft: "A rival's laden ship in port rolls. Keep what it loses.",
  double_defence: "Stops two pirate attacks in one turn.",
  double_stacked: "A ship in port may load two tokens to a hold.",
  double_whammy: "Take the dollars, and spend the Move too.",
  free_trade: "Swap a ship's tokens for its port's cargo.",
  get_a_wiggle_on: PLAIN,
  hedging: "Take these dollars. Restow a ship, two to a hold.",
  hit_on_all_sixes: PLAIN,
  mutiny: "Send any ship to its closest sea spot.",
  on_the_level: "Replace each card on sale up to twice.",
  on_the_up_and_up: "Draw a card.",
  pirate_attack: PIRACY,
  pirate_attacks: "Up to two pirate attacks at sea. Keep the loot.",
  pirate_defence: "Stops one pirate attack or red-water roll.",
  putting_on_the_ritz: "Doubles a ship's next Move card.",
  refuel: "Draw two cards.",
  renegotiate: "Swap a contract of yours with a public one.",
  rent_a_card: "Acts as any card on sale.",
  roaming_pirate: PIRACY,
  rough_seas: "A rival's laden ship at sea rolls. No loot.",
  stock_market_crash: "Everyone gives up a token, you first.",
  storm: "Push a rival's ship at sea one leg.",
  tail_wind: "Doubles a ship's later Move cards this turn.",
  whirlpool: "Push a rival's ship at sea to a nearby sea spot.",
};
