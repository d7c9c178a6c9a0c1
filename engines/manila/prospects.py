"""An estimate of a seat's final score. The weights are rough guesses."""

from bisect import bisect_right

from engines.manila.components import BONUS_ROUND, SEASONS, STORAGE_TILES
from engines.manila.names import TileName
from engines.manila.position import Player, Position
from engines.manila.rules.fields import island_share
from engines.manila.rules.final_scoring import POINTS_PER_PLANT_SET, final_awards
from engines.manila.rules.interim_scoring import TYPHOON_POINTS, sandbags_needed
from engines.manila.rules.rounds import SEASON_ENDS

POINTS_PER_TURN = 5.0
POINTS_PER_AP = 2.0
POINTS_PER_TILE = 7.0
# What a permanent tile adds in each turn that its owner has left.
TILE_INCOME: dict[TileName, float] = {
    "sandbags_ap": 0.35,
    "fish_ap": 0.35,
    "trade_ap": 0.55,
    "field_ap": 0.8,
    "sail_ap": 0.6,
    "manila_ap": 0.6,
    "warehouse_ap": 0.5,
    "fish_for_finishing": 0.2,
    "better_fish_price": 0.25,
    "stocked_storage": 0.6,
    "tile_bonus": 0.5,
    "typhoon_action": 0.45,
    "fish_as_coins": 0.3,
    "coin_per_post": 0.5,
    "point_per_field": 0.4,
    "diagonal_sailing": 0.4,
    "stronger_typhoon": 0.3,
    "direct_delivery": 0.8,
    "black_ship": 0.3,
}


def prospects(position: Position, seat: int) -> float:
    """From public facts alone, so it is the same in every imagining of a view."""
    player = position.seats[seat]
    if position.phase == "over":
        return player.score
    turns = turns_left(position, seat)
    return (
        player.score
        + sum([points for points, _, _ in final_awards(position, player)])
        + POINTS_PER_TURN * turns
        + _owed(position, seat)
        + _plants(position, player, turns)
        + _islands(position, player, turns)
        + _typhoons(position, player, turns)
        + _track(position, player, turns)
        + _purse(position, player, turns)
        + turns * sum([TILE_INCOME.get(tile, 0) for tile in player.tiles])
    )


def turns_left(position: Position, seat: int) -> int:
    """The regular actions that the seat has not begun."""
    waiting = (seat - position.first_player) % position.players >= position.turns_begun
    return BONUS_ROUND - position.round + (position.phase == "round" and waiting)


def _owed(position: Position, seat: int) -> float:
    """What the seat's pending decisions will bring, or cost."""
    worth = 0.0
    for prompt in position.pending:
        if prompt.seat == seat:
            worth += POINTS_PER_AP * prompt.ap
            if prompt.kind == "lose_post":
                worth -= POINTS_PER_TILE
            elif prompt.kind.startswith(("tile", "copy", "landing")):
                worth += POINTS_PER_TILE
    return worth


def _plants(position: Position, player: Player, turns: int) -> float:
    """The warehouse scorings to come, hoping for more plants and better factors."""
    factors = position.components.warehouse_factors
    scorings = SEASONS + 1 - position.season
    hope = turns / BONUS_ROUND
    moved = position.ruleset.weights.held_plant * min(1, turns / 5)
    worth, kinds = 4.0 * player.has_free_plant * (turns > 0), 0.0
    sets = min(player.columns.values())
    for plant, count in player.columns.items():
        factor, plants = factors[player.built[plant]], count + moved * player.holding[plant]
        likely_factor = factor + 0.4 * hope * (factors[-1] - factor)
        worth += scorings * (plants * likely_factor + 0.5 * hope * factor)
        kinds += min(1, plants - sets)
    return worth + POINTS_PER_PLANT_SET * (kinds / 5) ** 2 * 0.8 * min(1, turns / 6)


def finishing_chance(open_cells: int, turns: int) -> float:
    return max(0, 0.65 - open_cells / (4 + 2 * turns)) * min(1, turns / 3)


def _islands(position: Position, player: Player, turns: int) -> float:
    """Shares in unfinished islands, room for fields, and the islands still to be reached."""
    worth, room, reached = 0.0, 0, 0
    pieces = player.posts | player.warehouses
    for number, land in enumerate(position.landscape.islands):
        if not land & pieces:
            continue
        open_cells = (land & position.free).bit_count()
        if open_cells:
            worth += island_share(position, player, number) * finishing_chance(open_cells, turns)
        if land & player.posts:
            reached += 1
            room += open_cells
    table = position.components.island_points
    more = min(player.posts_left, len(position.landscape.islands) - reached, 4)
    growth = (table[reached + more] - table[reached]) * 0.6 * turns / BONUS_ROUND
    return worth + growth + 0.3 * min(room, turns)


def _typhoons(position: Position, player: Player, turns: int) -> float:
    """Each coming typhoon's reward, by how much work it would still take to repel it."""
    need: float = sandbags_needed(position, player)
    sandbags: float = player.sandbags
    unseen = position.hidden_typhoons
    storage, worth = position.storage(player), 0.0
    most_storage = storage + 2 * (STORAGE_TILES - player.storage_tiles)
    for season in range(position.season, SEASONS + 1):
        if season > position.season or position.phase in ("opening", "round"):
            time = turns - (BONUS_ROUND - SEASON_ENDS[season - 1])
            work = max(0, need - sandbags) + 0.8 * max(0, need - storage)
            chance = max(0, 0.9 - work / (2 + 1.1 * time)) * (time > 0) if work else 1
            if need <= most_storage:
                worth += chance * (TYPHOON_POINTS[season] + 2 * season + 7)
            sandbags -= min(sandbags, need) / 2
        need += sum(unseen) / len(unseen)
    return worth


def _track(position: Position, player: Player, turns: int) -> float:
    """The part of the way to the next path that the pawn has gone."""
    track = position.components.track
    reached = bisect_right(track.paths, player.track)
    if reached == len(track.paths):
        return 0
    start, points = (track.paths[reached - 1], track.points[reached - 1]) if reached else (0, 0)
    gone = (player.track - start) / (track.paths[reached] - start)
    prize = track.points[reached] - points + position.ruleset.weights.next_tile
    return gone * prize * min(1, turns / 5)


def _purse(position: Position, player: Player, turns: int) -> float:
    """What coins and fish can buy, beyond the points that they score by being kept."""
    weights = position.ruleset.weights
    fish = min(player.fish - player.spendable_fish, weights.most_fish)
    coins = min(player.coins + player.spendable_fish, turns)
    return weights.coin * coins + 0.8 * min(coins, 2) + weights.fish * fish * min(1, turns / 8)
