"""The action ids and the observation. Any change to either is a new `version`.

A plane is indexed [y][x] and fits the largest map. Smaller ones lie in its north-west corner.
"""

from itertools import combinations_with_replacement
from typing import Any, get_args

import numpy as np
from msgspec.structs import replace

from engines.encoding import Encoding, Layer, Observation, Sides, after_seat, counter, rows
from engines.manila import grid, moves
from engines.manila.components import (
    BONUS_ROUND,
    LAND_MARKS,
    MOST_PLAYERS,
    PLANT_MARKS,
    PLANTS_PER_TYPE,
    POSTS,
    ROUNDS_PER_SEASON,
    SEASONS,
    SLOT_TYPES,
    STORAGE_TILES,
    Components,
)
from engines.manila.landscape import LAYOUTS
from engines.manila.names import ACTIONS, TILE_NAMES, Course, Payment, Phase, Ship, Side
from engines.manila.position import Field, Prompt, PromptKind
from engines.manila.rules.actions import MOST_BOOST
from engines.manila.view import ManilaView, PlayerView

SIDES = range(MOST_PLAYERS)
SHIPS = get_args(Ship)
MAPS_KEPT = 32


class ManilaEncoding(Encoding[ManilaView]):
    version = 1

    def __init__(self, components: Components) -> None:
        super().__init__()
        self._plants, self._shapes = components.plants, components.field_shapes
        self._span = range(max(LAYOUTS[MOST_PLAYERS]) * len(components.boards[0]) + 2)
        # As many as there would be if no two boards' lands joined.
        lands = (grid.pieces(grid.marked(board, LAND_MARKS)) for board in components.boards)
        self._islands = range(sum(map(len, lands)))
        self._ways = [way.rows for shape in self._shapes.values() for way in shape.orientations]
        self._count_cubes, self._count_tiles = counter(ACTIONS), counter(TILE_NAMES)
        self._declare_actions()
        self._declare_map()
        self._declare_players()
        self._declare_table()
        self._declare_prompt()
        # The map never changes in a game, and the fields seldom do.
        self._drawn: dict[tuple[str, ...], tuple[tuple[Field, ...], Observation]] = {}

    def _declare_actions(self) -> None:
        add, plants, payments = self._add_actions, self._plants, get_args(Payment)
        cells = [(x, y) for y in self._span for x in self._span]
        add(moves.Stop)
        add(moves.Advance)
        add(moves.ChooseAction, action=ACTIONS)
        for coins in range(MOST_BOOST + 1):
            add(moves.Boost, coins=[coins], fish=range(MOST_BOOST + 1 - coins))
        add(moves.SetCourse, ship=SHIPS, course=get_args(Course))
        add(moves.ChooseSide, side=get_args(Side))
        add(moves.ChooseIsland, island=self._islands)
        add(moves.ChooseLanding, island=self._islands)
        add(moves.ChooseShape, shape=list(self._shapes))
        add(moves.ChooseOrientation, rows=self._ways)
        add(moves.ChooseColumn, plant=plants)
        add(moves.TakeFreePlant, plant=plants)
        add(moves.SellFish, count=(1, 2))
        loads = [load for size in (1, 2) for load in combinations_with_replacement(plants, size)]
        add(moves.MovePlants, plants=loads, pay=payments)
        add(moves.ActivateStorage, pay=payments)
        add(moves.TakeTile, tile=TILE_NAMES)
        add(moves.CopyTile, tile=TILE_NAMES)
        # Planes, last, so that a convolution's output can stand for them.
        add(moves.ChooseStart, anchor=cells)
        add(moves.PlaceField, first_cell=cells)
        for on_cell in (moves.SailTo, moves.BuildWarehouse, moves.LaunchBlackShip, moves.LosePost):
            add(on_cell, cell=cells)
        add(moves.Land, ship=SHIPS, anchor=cells)

    def _declare_map(self) -> None:
        add, plane = self._add_slice, (self._span, self._span)
        add("water", *plane)
        self._island = add("island", *plane, high=len(self._islands))
        self._open_land = add("open_land", *plane)
        self._plant_at = add("plants", self._plants, *plane)
        self._post_spaces = add("post_spaces", *plane)
        self._anchors = add("anchors", *plane)
        self._fields = add("fields", *plane)
        self._sites = add("warehouse_sites", *plane)
        self._ships = add("ships", SIDES, *plane, high=len(SHIPS))
        self._posts = add("posts", SIDES, *plane)
        self._warehouses = add("warehouses", SIDES, *plane)
        self._within_bounds = self.size
        self._island_boards = add("island_boards", self._islands, high=16)
        self._island_room = add("island_open_cells", self._islands, high=100)

    def _declare_players(self) -> None:
        add, plants = self._add_slice, self._plants
        self._seated = add("seated", SIDES)
        self._score = add("score", SIDES, high=500)
        self._coins = add("coins", SIDES, high=40)
        self._fish = add("fish", SIDES, high=40)
        self._sandbags = add("sandbags", SIDES, high=10)
        self._storage_tiles = add("storage_tiles", SIDES, high=STORAGE_TILES)
        self._track = add("track", SIDES, high=20)
        self._posts_left = add("posts_left", SIDES, high=POSTS)
        self._free_plant = add("has_free_plant", SIDES)
        self._holding = add("holding", SIDES, plants, high=PLANTS_PER_TYPE)
        self._columns = add("columns", SIDES, plants, high=PLANTS_PER_TYPE)
        self._built = add("warehouses_built", SIDES, plants, high=3)
        self._tiles = add("tiles", SIDES, TILE_NAMES)

    def _declare_table(self) -> None:
        add = self._add_slice
        self._rules_version = add("rules_version", high=10)
        self._phase = add("phase", get_args(Phase))
        self._season = add("season", high=SEASONS)
        self._round = add("round", range(BONUS_ROUND + 1))
        self._first_player = add("first_player", SIDES)
        self._to_act = add("to_act", SIDES)
        self._turns_begun = add("turns_begun", high=MOST_PLAYERS)
        self._ap = add("ap", high=7)
        self._action_space = add("action_space", ACTIONS, high=7)
        self._round_spaces = rows(add("round_spaces", range(ROUNDS_PER_SEASON), ACTIONS, high=7))
        self._tower = add("tower", ACTIONS, high=7)
        self._field_supply = add("field_supply", self._shapes, high=4)
        self._plant_supply = add("plant_supply", self._plants, high=PLANTS_PER_TYPE)
        self._tile_slots = rows(add("tile_slots", range(len(SLOT_TYPES)), TILE_NAMES))
        self._typhoon = add("typhoon_strength", high=11)

    def _declare_prompt(self) -> None:
        add = self._add_slice
        self._prompt = add("prompt", get_args(PromptKind))
        self._waiting = add("waiting_prompts", get_args(PromptKind), high=MOST_PLAYERS)
        self._waiting_ap = add("waiting_ap", high=12)
        self._prompt_ap = add("prompt_ap", high=12)
        self._boost_left = add("prompt_boost_left", high=MOST_BOOST)
        self._any_action = add("prompt_any_action")
        self._large_only = add("prompt_large_only")
        labels: dict[str, Any] = {
            "action": ACTIONS,
            "ship": SHIPS,
            "course": get_args(Course),
            "island": self._islands,
            "shape": self._shapes,
            "rows": self._ways,
            "plant": self._plants,
            "slot": range(len(SLOT_TYPES)),
        }
        self._chosen = {name: add(f"prompt_{name}", axis) for name, axis in labels.items()}

    def _players(self, view: ManilaView) -> int:
        return len(view.players)

    def _layers(self, view: ManilaView, sides: Sides) -> list[Layer]:
        table = replace(
            view, seat=None, to_act=None, turn=None, turns_begun=None, prompts=None, players=None
        )
        rivals = after_seat(view.players, view.seat)
        return [(self._fill_table, table), (self._fill_rivals, rivals)]

    def _fill_table(self, out: Any, table: ManilaView) -> None:
        out[:] = self._farmland(table).data
        self._fill_round(out, table)
        self._fill_supplies(out, table)

    def _fill_rivals(self, out: Any, rivals: list[PlayerView]) -> None:
        for side, rival in enumerate(rivals, 1):
            self._fill_player(out, rival, side)

    def _farmland(self, view: ManilaView) -> Observation:
        """The map with its fields. It goes on from the last drawing of that map, if it can."""
        fields, values = self._drawn.get(view.map, ((), None))
        if values is None or view.fields[: len(fields)] != fields:
            fields, values = (), self._terrain(view)
        if len(view.fields) > len(fields):
            values = self._with_fields(values, view.fields[len(fields) :])
        if len(self._drawn) > MAPS_KEPT:
            self._drawn.clear()
        self._drawn[view.map] = view.fields, values
        return values

    def _terrain(self, view: ManilaView) -> Observation:
        values, marks = np.zeros(self.size, np.float32), view.map
        out: Any = values.data
        part, span = self.slices["water"], len(self._span)
        water = values[part.start : part.stop].reshape(part.shape)
        water[: len(marks), : len(marks[0])] = 1
        for island in view.islands:
            out[self._island_boards[island.id]] = island.boards
            out[self._island_room[island.id]] = len(island.cells)
            for x, y in island.cells:
                out[part.start + y * span + x] = 0.0
                out[self._island[y][x]] = island.id + 1
                out[self._open_land[y][x]] = 1.0
                if (mark := marks[y][x]) in PLANT_MARKS:
                    out[self._plant_at[self._plants[PLANT_MARKS.index(mark)]][y][x]] = 1.0
        for anchor in view.anchors:
            x, y = anchor.cell
            out[self._anchors[y][x]] = 1.0
            x, y = anchor.post
            out[self._post_spaces[y][x]] = 1.0
            out[self._open_land[y][x]] = 0.0
            out[self._island_room[anchor.island]] -= 1
        return values

    def _with_fields(self, before: Observation, fields: tuple[Field, ...]) -> Observation:
        values = before.copy()
        out: Any = values.data
        for field in fields:
            out[self._island_room[field.island]] -= len(field.cells)
            x, y = field.cells[0]
            out[self._sites[y][x]] = 1.0
            for x, y in field.cells:
                out[self._fields[y][x]] = 1.0
                out[self._open_land[y][x]] = 0.0
        return values

    def _fill(self, out: Any, view: ManilaView, sides: Sides) -> None:
        self._fill_player(out, view.players[sides.index(0)], 0)
        out[self._first_player[sides[view.first_player]]] = 1.0
        if view.to_act is not None:
            out[self._to_act[sides[view.to_act]]] = 1.0
        out[self._turns_begun] = view.turns_begun
        if view.prompts:
            asked, *waiting = view.prompts
            self._fill_prompt(out, asked)
            for prompt in waiting:
                out[self._waiting[prompt.kind]] += 1.0
                if prompt.seat == asked.seat:
                    out[self._waiting_ap] += prompt.ap

    def _fill_player(self, out: Any, player: PlayerView, side: int) -> None:
        out[self._seated[side]] = 1.0
        out[self._score[side]] = player.score
        out[self._coins[side]] = player.coins
        out[self._fish[side]] = player.fish
        out[self._track[side]] = player.track
        out[self._posts_left[side]] = player.posts_left
        if player.sandbags:
            out[self._sandbags[side]] = player.sandbags
        if player.storage_tiles:
            out[self._storage_tiles[side]] = player.storage_tiles
        if player.has_free_plant:
            out[self._free_plant[side]] = 1.0
        for plant, number in player.holding.items():
            if number:
                out[self._holding[side][plant]] = number
        for plant, number in player.columns.items():
            if number:
                out[self._columns[side][plant]] = number
        if player.warehouses:
            for plant, number in player.warehouses_built.items():
                out[self._built[side][plant]] = number
        for tile in player.tiles:
            out[self._tiles[side][tile]] = 1.0
        for ship, (x, y) in player.ships.items():
            out[self._ships[side][y][x]] = 1.0 if ship == "own" else 2.0
        for x, y in player.posts:
            out[self._posts[side][y][x]] = 1.0
        for x, y in player.warehouses:
            out[self._warehouses[side][y][x]] = 1.0

    def _fill_round(self, out: Any, view: ManilaView) -> None:
        out[self._rules_version] = view.rules_version or 1
        out[self._phase[view.phase]] = 1.0
        out[self._season] = view.season
        out[self._round[view.round]] = 1.0
        out[self._ap] = view.ap
        out[self._typhoon] = view.typhoon_strength
        for cube in view.action_space:
            out[self._action_space[cube]] += 1.0
        for cube in view.tower:
            out[self._tower[cube]] += 1.0
        for number, cubes in enumerate(view.round_spaces):
            out[self._round_spaces[number]] = self._count_cubes(cubes)

    def _fill_supplies(self, out: Any, view: ManilaView) -> None:
        for shape, left in view.field_supply.items():
            out[self._field_supply[shape]] = left
        for plant, left in view.plant_supply.items():
            out[self._plant_supply[plant]] = left
        for number, tiles in enumerate(view.tile_slots):
            out[self._tile_slots[number]] = self._count_tiles(tiles)

    def _fill_prompt(self, out: Any, prompt: Prompt) -> None:
        out[self._prompt[prompt.kind]] = 1.0
        out[self._prompt_ap] = prompt.ap
        out[self._boost_left] = prompt.boost_left
        if prompt.any_action:
            out[self._any_action] = 1.0
        if prompt.large_only:
            out[self._large_only] = 1.0
        for name, places in self._chosen.items():
            if (choice := getattr(prompt, name)) is not None:
                out[places[choice]] = 1.0
