"""An estimate of a seat's final score. The weights are rough guesses."""

from bisect import bisect_right
from functools import lru_cache

from msgspec import Struct

from engines.manila.components import BONUS_ROUND, POSTS, SEASONS, STORAGE_TILES, Track
from engines.manila.landscape import Landscape, islands_under
from engines.manila.names import TileName
from engines.manila.position import Player, Position, PromptKind
from engines.manila.rules.fields import island_share
from engines.manila.rules.final_scoring import (
    POINTS_PER_PLANT_SET,
    awards_for_goods,
    final_awards,
    track_points,
)
from engines.manila.rules.interim_scoring import TYPHOON_POINTS, sandbags_needed
from engines.manila.rules.rounds import SEASON_ENDS
from engines.manila.weights import Weights

POINTS_PER_TURN = 5.0
POINTS_PER_AP = 2.0
POINTS_PER_TILE = 7.0
# What a pending decision is worth besides its AP.
PROMPT_WORTH: dict[PromptKind, float] = {
    "lose_post": -POINTS_PER_TILE,
    "tile": POINTS_PER_TILE,
    "copy_instant": POINTS_PER_TILE,
    "copy_end_game": POINTS_PER_TILE,
    "landing_island": POINTS_PER_TILE,
    "landing_anchor": POINTS_PER_TILE,
}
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
    if position.phase == "over":
        return position.seats[seat].score
    return Outlook(position, seat).prospects(position)


def turns_left(position: Position, seat: int) -> int:
    """The regular actions that the seat has not begun."""
    waiting = (seat - position.first_player) % position.players >= position.turns_begun
    return BONUS_ROUND - position.round + (position.phase == "round" and waiting)


class Outlook:
    """All that a seat's own action cannot change, worked out once for the trials of a decision.

    Ties between moves turn on rounding, so the order of each sum is part of how greedy plays.
    """

    def __init__(self, position: Position, seat: int) -> None:
        self.seat = seat
        self.turns = turns_left(position, seat)
        self.weights = position.ruleset.weights
        season, unseen = position.season, position.hidden_typhoons
        self.weather = Weather(
            turns=self.turns,
            season=season,
            struck=position.phase not in ("opening", "round"),
            need=sandbags_needed(position, position.seats[seat]),
            rise=sum(unseen) / len(unseen),
        )
        self.scorings = SEASONS + 1 - season
        self.factors = _likely_factors(position.components.warehouse_factors, self.turns)
        self.held_plant = self.weights.held_plant * min(1, self.turns / 5)
        self.time_for_a_set = min(1, self.turns / 6)

    def prospects(self, position: Position) -> float:
        player, components, turns = position.seats[self.seat], position.components, self.turns
        return (
            player.score
            + sum(final_awards(position, player).values())
            + POINTS_PER_TURN * turns
            + self._owed(position)
            + self._plants(player)
            + _islands(
                position.landscape,
                components.island_points,
                position.free,
                player.posts,
                player.warehouses,
                turns,
            )
            + _typhoons(
                self.weather, player.sandbags, position.storage(player), player.storage_tiles
            )
            + _track(components.track, self.weights, player.track, turns)
            + _purse(self.weights, player.coins, player.fish, player.spendable_fish, turns)
            + turns * income(self.weights, player.tiles)
        )

    def goods(self, position: Position, player: Player) -> float:
        """The terms that turn on a player's coins, fish, sandbags and storage."""
        storage = position.storage(player)
        return (
            sum(awards_for_goods(position, player).values())
            + _typhoons(self.weather, player.sandbags, storage, player.storage_tiles)
            + _purse(self.weights, player.coins, player.fish, player.spendable_fish, self.turns)
        )

    def typhoons(self, position: Position, player: Player) -> float:
        storage = position.storage(player)
        return _typhoons(self.weather, player.sandbags, storage, player.storage_tiles)

    def pawn(self, track: Track, step: int) -> float:
        """The terms that turn on where the pawn stands."""
        return track_points(track, step) + _track(track, self.weights, step, self.turns)

    def warehouse(self, player: Player, plant: str) -> float:
        """What the next warehouse would add to a column's scorings."""
        built = player.built[plant]
        (factor, from_new), (next_factor, next_from_new) = self.factors[built : built + 2]
        plants = player.columns[plant] + self.held_plant * player.holding[plant]
        return self.scorings * (plants * (next_factor - factor) + next_from_new - from_new)

    def delivery(self, built: int) -> float:
        """What a plant gains by going from holding to a column with so many warehouses built."""
        return self.scorings * self.factors[built][0] * (1 - self.held_plant)

    def _owed(self, position: Position) -> float:
        """What the seat's pending decisions will bring, or cost."""
        worth = 0.0
        for prompt in position.pending:
            if prompt.seat == self.seat:
                worth += POINTS_PER_AP * prompt.ap + PROMPT_WORTH.get(prompt.kind, 0)
        return worth

    def _plants(self, player: Player) -> float:
        """The warehouse scorings to come, hoping for more plants and better factors."""
        worth, kinds = 4.0 if player.has_free_plant and self.turns else 0.0, 0.0
        sets = min(player.columns.values())
        for plant, count in player.columns.items():
            likely_factor, from_new_plants = self.factors[player.built[plant]]
            plants = count + self.held_plant * player.holding[plant]
            worth += self.scorings * (plants * likely_factor + from_new_plants)
            spare = plants - sets
            kinds += spare if spare < 1.0 else 1.0
        return worth + POINTS_PER_PLANT_SET * (kinds / 5) ** 2 * 0.8 * self.time_for_a_set


class Weather(Struct, frozen=True, cache_hash=True):
    turns: int
    season: int
    # Whether this season's typhoon is over.
    struck: bool
    # Sandbags against this season's typhoon, and the likely rise with each season.
    need: int
    rise: float


@lru_cache(maxsize=64)
def _likely_factors(factors: tuple[int, ...], turns: int) -> list[tuple[float, float]]:
    """By warehouses built: a column's likely factor, and the points of plants yet to be found."""
    hope = turns / BONUS_ROUND
    return [(now + 0.4 * hope * (factors[-1] - now), 0.5 * hope * now) for now in factors]


@lru_cache(maxsize=2048)
def finishing_chance(open_cells: int, turns: int) -> float:
    return max(0, 0.65 - open_cells / (4 + 2 * turns)) * min(1, turns / 3)


@lru_cache(maxsize=256)
def _islands(
    landscape: Landscape, table: tuple[int, ...], free: int, posts: int, warehouses: int, turns: int
) -> float:
    """Shares in unfinished islands, room for fields, and the islands still to be reached."""
    worth, room, pieces = 0.0, 0, posts | warehouses
    reached = islands_under(landscape, posts)
    for number in islands_under(landscape, pieces):
        if open_cells := (landscape.islands[number] & free).bit_count():
            worth += island_share(landscape, pieces, number) * finishing_chance(open_cells, turns)
            if number in reached:
                room += open_cells
    count = len(reached)
    more = min(POSTS - posts.bit_count(), len(landscape.islands) - count, 4)
    growth = (table[count + more] - table[count]) * 0.6 * turns / BONUS_ROUND
    return worth + growth + 0.3 * min(room, turns)


@lru_cache(maxsize=4096)
def _typhoons(weather: Weather, sandbags: float, storage: int, storage_tiles: int) -> float:
    """Each coming typhoon's reward, by how much work it would still take to repel it."""
    need: float = weather.need
    worth, most_storage = 0.0, storage + 2 * (STORAGE_TILES - storage_tiles)
    for season in range(weather.season, SEASONS + 1):
        if season > weather.season or not weather.struck:
            time = weather.turns - (BONUS_ROUND - SEASON_ENDS[season - 1])
            work = max(0, need - sandbags) + 0.8 * max(0, need - storage)
            chance = max(0, 0.9 - work / (2 + 1.1 * time)) * (time > 0) if work else 1
            if need <= most_storage:
                worth += chance * (TYPHOON_POINTS[season] + 2 * season + 7)
            sandbags -= min(sandbags, need) / 2
        need += weather.rise
    return worth


@lru_cache(maxsize=1024)
def _track(track: Track, weights: Weights, pawn: int, turns: int) -> float:
    """The part of the way to the next path that the pawn has gone."""
    reached = bisect_right(track.paths, pawn)
    if reached == len(track.paths):
        return 0
    start, points = (track.paths[reached - 1], track.points[reached - 1]) if reached else (0, 0)
    gone = (pawn - start) / (track.paths[reached] - start)
    prize = track.points[reached] - points + weights.next_tile
    return gone * prize * min(1, turns / 5)


@lru_cache(maxsize=4096)
def _purse(weights: Weights, coins: int, fish: int, spendable_fish: int, turns: int) -> float:
    """What coins and fish can buy, beyond the points that they score by being kept."""
    fish = min(fish - spendable_fish, weights.most_fish)
    coins = min(coins + spendable_fish, turns)
    return weights.coin * coins + 0.8 * min(coins, 2) + weights.fish * fish * min(1, turns / 8)


@lru_cache(maxsize=256)
def income(weights: Weights, tiles: tuple[TileName, ...]) -> float:
    incomes = TILE_INCOME | dict(weights.tile_incomes)
    return sum([incomes.get(tile, 0) for tile in tiles])
