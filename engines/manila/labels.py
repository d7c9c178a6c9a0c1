"""What the board calls things. `web/labels.js` has the same names, and a test compares them."""

from engines.manila.names import Action, Cell, Course, TileName

# Islands are numbered in reading order, so the alphabet helps to find one.
ISLANDS = (
    *("Apo", "Batan", "Bohol", "Capul", "Cebu", "Coron", "Cuyo", "Daram", "Fuga", "Ilin", "Jolo"),
    *("Leyte", "Lugus", "Mapun", "Naro", "Panay", "Poro", "Samar", "Siasi", "Sibay", "Ticao"),
    "Verde",
)
ACTION_TITLES: dict[Action, str] = {
    "sail": "Sail",
    "field": "Field",
    "warehouse": "Warehouse",
    "sandbags": "Sandbags",
    "fish": "Fish",
    "trade": "Trade",
    "manila": "Manila",
}
TILE_TITLES: dict[TileName, str] = {
    "sandbags_ap": "Sandbags +2",
    "fish_ap": "Fish +2",
    "trade_ap": "Trade +2",
    "field_ap": "Field +1",
    "sail_ap": "Sail +1",
    "manila_ap": "Manila +1",
    "warehouse_ap": "Warehouse +1",
    "fish_for_finishing": "Island feast",
    "better_fish_price": "Fish market",
    "stocked_storage": "Stocked shed",
    "tile_bonus": "Patron",
    "typhoon_action": "After the storm",
    "fish_as_coins": "Fish as coins",
    "coin_per_post": "Harbour dues",
    "point_per_field": "Rich soil",
    "diagonal_sailing": "Diagonals",
    "stronger_typhoon": "Ill wind",
    "direct_delivery": "Porters",
    "black_ship": "Black ship",
    "fill_storage": "Full storage",
    "six_coins": "Six coins",
    "eight_points": "Eight points",
    "large_field": "Large field",
    "four_fish": "Four fish",
    "island_income": "Island income",
    "extra_action": "Extra action",
    "free_post": "Free post",
    "copy_instant": "Copy instant",
    "copy_end_game": "Early prize",
    "free_plant": "Free plant",
    "storage_points": "Storage prize",
    "fish_points": "Fish prize",
    "coin_points": "Coin prize",
    "sandbag_points": "Sandbag prize",
    "plant_points": "Plant prize",
    "warehouse_island_points": "Builder's prize",
    "extra_island": "Extra island",
}


def cell_label(cell: Cell) -> str:
    """As in a spreadsheet: A1 is the frame's north-west corner, and AA follows Z."""
    laps, letter = divmod(cell[0], 26)
    return f"{'A' * laps}{chr(ord('A') + letter)}{cell[1] + 1}"


def island_label(island: int) -> str:
    return ISLANDS[island] if island < len(ISLANDS) else f"Isle {island + 1}"


def tile_label(tile: TileName) -> str:
    return f"“{TILE_TITLES[tile]}”"


def shape_label(shape: str) -> str:
    """L4 is the "4-cell L"."""
    return f"{shape[1:]}-cell {shape[0]}" if shape[1:].isdigit() else shape


def course_label(course: Course) -> str:
    return course.replace("_frame", " edge").replace("_", "-")


def lie_label(rows: tuple[str, ...]) -> str:
    """Tells apart the ways in which one shape can lie."""
    width, height = len(rows[0]), len(rows)
    # From the middle of the drawing, in half cells.
    cells = [
        (2 * x + 1 - width, 2 * y + 1 - height)
        for y, row in enumerate(rows)
        for x, mark in enumerate(row)
        if mark == "#"
    ]
    east, south = sum(x for x, _ in cells), sum(y for _, y in cells)
    slant = 0 if east and south else sum(x * y for x, y in cells)
    sides = _by_sign(south, "north", "south"), _by_sign(east, "west", "east")
    heavy = "-".join(filter(None, sides))
    words = (
        _by_sign(width - height, "upright", "across"),
        heavy and f"heavy to the {heavy}",
        _by_sign(slant, "rising eastward", "falling eastward"),
    )
    return ", ".join(filter(None, words)) or "square"


def _by_sign(number: int, negative: str, positive: str) -> str:
    return negative if number < 0 else positive if number else ""
