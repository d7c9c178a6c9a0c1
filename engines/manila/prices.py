"""What an action would add to a seat's prospects, reckoned without playing it.

Goods and steps are priced by the terms of the estimate. The figures here stand in for what only a
trial would show, and were tuned in games of greedy against itself.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import inf

from msgspec.structs import replace

from engines.manila.components import BONUS_ROUND, STORAGE_TILES
from engines.manila.moves import (
    NO_BOOST,
    ActivateStorage,
    Boost,
    ChooseColumn,
    MovePlants,
    SellFish,
)
from engines.manila.names import Action, Payment
from engines.manila.plans import Site, landfalls, moves_to_reach, plant_worth, sites
from engines.manila.position import Position
from engines.manila.prospects import Outlook, finishing_chance, income
from engines.manila.rules import trade, warehouses
from engines.manila.rules.fields import FINISHING_BONUS
from engines.manila.rules.visits import POINTS_PAST_THE_END
from engines.manila.shapes import LARGE_FIELD_AP, POINTS, cost_of
from engines.records import Move

# A way to spend AP: how many it takes, the points that it is worth, and its move if it has one.
Use = tuple[int, float, Move | None]
# By the AP bought, from none upwards: the lowest cost in points, and the boost that has it.
Boosts = dict[int, tuple[float, Boost]]

# By this share an action is worth more with the whole game ahead. Fields can wait.
URGENCY: dict[Action, float] = {"fish": 0.55, "manila": 0.35, "field": -0.3, "sandbags": -0.1}
# Beyond what a new island scores: the fields that it opens, with the whole game ahead.
LANDFALL = 11.0
ISLANDS_PER_MOVE = 0.5
# The best of a slot's tiles, where it gives no income.
ONE_OFF_TILE = 12.0
# Shared among the kinds of plant that the next set lacks.
NEXT_SET = 14.0
# The share that counts of a prize for finishing, which a rival's last field would also bring.
FINISHING_SHARE = 0.7


class Prices:
    def __init__(self, position: Position, seat: int) -> None:
        self.position, self.player = position, position.seats[seat]
        self.outlook = Outlook(position, seat)
        self._early = self.outlook.turns / BONUS_ROUND
        self._goods = self.outlook.goods(position, self.player)

    def of_boosts(self, moves: Sequence[Move]) -> Boosts:
        coins, fish = self.player.coins, self.player.fish
        boosts: Boosts = {0: (0, NO_BOOST)}
        for move in moves:
            if isinstance(move, Boost) and (ap := move.ap):
                cost = -self._gain(coins=coins - move.coins, fish=fish - move.fish)
                if ap not in boosts or cost < boosts[ap][0]:
                    boosts[ap] = cost, move
        return boosts

    def of_action(self, action: Action, ap: int, boosts: Boosts) -> tuple[float, Boost]:
        """What the action is worth with its best boost paid for, and that boost."""
        factor = 1 + URGENCY.get(action, 0) * self._early
        worths = self._worths(action, range(ap, ap + len(boosts)))
        most, best = -inf, NO_BOOST
        for bought, (cost, boost) in boosts.items():
            if (worth := factor * worths[bought] - cost) > most:
                most, best = worth, boost
        return most, best

    def _worths(self, action: Action, aps: range) -> list[float]:
        player = self.player
        match action:
            case "fish":
                return [self._gain(fish=player.fish + ap) for ap in aps]
            case "sandbags":
                room = self.position.storage(player) - player.sandbags
                return [room and self._gain(sandbags=player.sandbags + min(room, ap)) for ap in aps]
            case "manila":
                here = self.outlook.pawn(self.position.components.track, player.track)
                return [self._visit(ap, here) for ap in aps]
            case "sail":
                return self._voyages(aps)
            case "field":
                uses = self._fields()
            case "warehouse":
                uses = self.warehouses()
            case "trade":
                uses = self.trades()
        return [_spend(ap, uses) for ap in aps]

    def _gain(self, **goods: int) -> float:
        return self.outlook.goods(self.position, replace(self.player, **goods)) - self._goods

    def _visit(self, ap: int, here: float) -> float:
        outlook, track, start = self.outlook, self.position.components.track, self.player.track
        end = min(start + ap, track.end)
        worth = outlook.pawn(track, end) - here
        for path, tiles in zip(track.paths, self.position.slots, strict=False):
            if start < path <= end and tiles:
                best_income = max([income(outlook.weights, (tile,)) for tile in tiles])
                worth += outlook.turns * best_income if best_income else ONE_OFF_TILE
        return worth + POINTS_PAST_THE_END * (start + ap - end)

    def _voyages(self, aps: range) -> list[float]:
        position, player, landscape = self.position, self.player, self.position.landscape
        if not (spaces := landfalls(position, player)):
            return [0.0] * len(aps)
        most = min(player.posts_left, landscape.count_islands(spaces))
        table, reached = position.components.island_points, landscape.count_islands(player.posts)
        each = table[reached + 1] - table[reached] + 1 + LANDFALL * self._early
        first = moves_to_reach(position, player, spaces)
        return [each * min(1 + (ap - first) * ISLANDS_PER_MOVE, most) * (ap >= first) for ap in aps]

    def _fields(self) -> list[Use]:
        open_to_us, turns = sites(self.position, self.player).values(), self.outlook.turns
        return _best_first([use for site in open_to_us for use in _fields_on(site, turns)])

    def warehouses(self) -> list[Use]:
        player, outlook = self.player, self.outlook
        costs = self.position.components.warehouse_costs
        uses: list[Use] = []
        for plant, row in player.built.items():
            if row < len(costs):
                # A warehouse also adds a little to its owner's share of the island.
                uses.append(
                    (costs[row], outlook.warehouse(player, plant) + 0.5, ChooseColumn(plant))
                )
        return _best_first(uses)[: warehouses.sites(self.position, player).bit_count()]

    def trades(self) -> list[Use]:
        player, coins, fish = self.player, self.player.coins, self.player.fish
        sales: list[Use] = []
        if sold := min(fish, 2):
            gain = self._gain(fish=fish - sold, coins=coins + sold * trade.fish_price(player))
            sales += [(1, gain, SellFish(sold))] * (fish // sold)
        if coins or player.spendable_fish:
            purchases = self._purchases("coin" if coins else "fish")
            return _best_first(sales + purchases[: coins + fish * trade.fish_price(player)])
        # Nothing can be bought until a fish is sold.
        return sales[:1] + _best_first(sales[1:] + self._purchases("coin")) if sales else []

    def _purchases(self, pay: Payment) -> list[Use]:
        player, outlook = self.player, self.outlook
        cost = 1 + outlook.weights.coin * (player.coins <= outlook.turns)
        held, in_order = self._plants_to_move(), list(player.holding).index
        uses: list[Use] = []
        for first in range(0, len(held), 2):
            worths, plants = zip(*held[first : first + 2], strict=True)
            move = MovePlants(tuple(sorted(plants, key=in_order)), pay)
            uses.append((1, sum(worths) - cost, move))
        if player.storage_tiles < STORAGE_TILES:
            gain = self._gain(storage_tiles=player.storage_tiles + 1)
            uses.append((1, gain - cost, ActivateStorage(pay)))
        return _best_first(uses)

    def _plants_to_move(self) -> list[tuple[float, str]]:
        """Each plant in holding, after what it would gain in its column. The best come first."""
        player, counts = self.player, list(self.player.columns.values())
        sets, held = min(counts), []
        for plant, count in player.holding.items():
            if count:
                gain = self.outlook.delivery(player.built[plant])
                for_a_set = NEXT_SET / counts.count(sets) if player.columns[plant] == sets else 0
                held += [(gain + for_a_set, plant)] + [(gain, plant)] * (count - 1)
        return sorted(held, reverse=True)


@lru_cache(maxsize=4096)
def _fields_on(site: Site, turns: int) -> list[Use]:
    """Finishing the island, and each cheaper field with its part of the plants."""
    whole, plants = site.ap_to_finish, 1.6 * plant_worth(turns) * site.plants
    prize = site.share * (1 - finishing_chance(site.room, turns)) + FINISHING_BONUS
    uses: list[Use] = [(whole, FINISHING_SHARE * prize + plants + 2 * whole, None)]
    for ap in range(1, min(whole - 1, cost_of(site.widest), LARGE_FIELD_AP) + 1):
        # A field is laid where the plants are, so it gets more than an even part.
        uses.append((ap, POINTS[ap] + 0.8 * ap + 1.3 * plants * ap / whole, None))
    return uses


def _best_first(uses: list[Use]) -> list[Use]:
    """Those that gain anything, by their worth for each AP."""
    return sorted([use for use in uses if use[1] > 0], key=lambda use: -use[1] / use[0])


def _spend(ap: int, uses: list[Use]) -> float:
    total = 0.0
    for cost, worth, _ in uses:
        if cost <= ap:
            ap, total = ap - cost, total + worth
    return total
