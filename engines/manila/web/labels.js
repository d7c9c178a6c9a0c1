// What the board calls things. labels.py has the same names for the narration.

const ISLANDS = [
  "Apo", "Batan", "Bohol", "Capul", "Cebu", "Coron", "Cuyo", "Daram", "Fuga", "Ilin", "Jolo",
  "Leyte", "Lugus", "Mapun", "Naro", "Panay", "Poro", "Samar", "Siasi", "Sibay", "Ticao", "Verde",
];

export const TILE_TITLES = {
  sandbags_ap: "Sandbags +2",
  fish_ap: "Fish +2",
  trade_ap: "Trade +2",
  field_ap: "Field +1",
  sail_ap: "Sail +1",
  manila_ap: "Manila +1",
  warehouse_ap: "Warehouse +1",
  fish_for_finishing: "Island feast",
  better_fish_price: "Fish market",
  stocked_storage: "Stocked shed",
  tile_bonus: "Patron",
  typhoon_action: "After the storm",
  fish_as_coins: "Fish as coins",
  coin_per_post: "Harbour dues",
  point_per_field: "Rich soil",
  diagonal_sailing: "Diagonals",
  stronger_typhoon: "Ill wind",
  direct_delivery: "Porters",
  black_ship: "Black ship",
  fill_storage: "Full storage",
  six_coins: "Six coins",
  eight_points: "Eight points",
  large_field: "Large field",
  four_fish: "Four fish",
  island_income: "Island income",
  extra_action: "Extra action",
  free_post: "Free post",
  copy_instant: "Copy instant",
  copy_end_game: "Early prize",
  free_plant: "Free plant",
  storage_points: "Storage prize",
  fish_points: "Fish prize",
  coin_points: "Coin prize",
  sandbag_points: "Sandbag prize",
  plant_points: "Plant prize",
  warehouse_island_points: "Builder's prize",
  extra_island: "Extra island",
};

export const columnLabel = (x) => "A".repeat(Math.floor(x / 26)) + String.fromCharCode(65 + (x % 26));

export const cellLabel = ([x, y]) => `${columnLabel(x)}${y + 1}`;

export const islandLabel = (island) => ISLANDS[island] ?? `Isle ${island + 1}`;

export const shapeLabel = (shape) => shape.replace(/^(.)(\d+)$/, "$2-cell $1");

export const courseLabel = (course) => course.replace("_frame", " edge").replace("_", "-");
