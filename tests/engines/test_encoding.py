"""What the conformance suite cannot know of our encodings, and that it finds a faulty one."""

import hashlib
import re
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
import pytest

from engines import IllegalMove, SetupError, game_ids, get_game
from engines.conformance import encoding as checks
from engines.conformance.tables import Failed, Table
from engines.manifest.moves import ChooseShip
from engines.manila import grid
from engines.manila.components import PLANT_MARKS, POST_MARKS
from engines.playing import decisions, option_sets
from tests.engines.test_simulator import IMAGINE, Simulator, ask, pending, plain

PAGE = (Path(__file__).parents[2] / "docs/learning.md").read_text(encoding="utf-8")
EXAMPLE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[-1]
# Trained networks depend on these. A change needs a new version, and a new line here.
RELEASED = {
    ("manhattan-project", 1): "15f140c09571cf9d",
    ("manifest", 1): "6a33d43582bebc5a",
    ("manila", 1): "ed90261c1403615a",
}


def played(game, players, options=None, steps=250):
    state = game.start(players, "encoded", options)
    for _ in islice(decisions(game, state, "encoded"), steps):
        yield state.view(state.to_act), state.legal_moves()


def fingerprint(game):
    encoding = game.encoding
    digest = hashlib.sha256(msgspec.json.encode(encoding.describe()))
    for view, moves in played(game.under(2), 3, option_sets(game)[-1]):
        digest.update(encoding.observe(view).astype("<i2").tobytes())
        digest.update(msgspec.json.encode(encoding.action_ids(view, moves)))
    return digest.hexdigest()[:16]


@pytest.mark.parametrize("game_id", game_ids())
def test_a_version_never_changes(game_id):
    encoding = get_game(game_id).encoding
    assert fingerprint(get_game(game_id)) == RELEASED[game_id, encoding.version]
    assert f"| {encoding.version} | {encoding.action_count:,} | {encoding.size:,} |" in PAGE


@pytest.mark.parametrize("rules", [1, 2])
@pytest.mark.parametrize("game_id", game_ids())
def test_an_id_stands_for_what_its_description_says(game_id, rules):
    game = get_game(game_id, rules)
    for view, moves in played(game, 4):
        for move, action in zip(moves, game.encoding.action_ids(view, moves), strict=True):
            sent = plain(move)
            for name in {"seat", "rival", "target"} & set(sent):
                sent[name] = (sent[name] - view.seat) % 4
            if "cells" in sent:
                sent["first_cell"] = sent["cells"][0]
            assert plain(game.encoding.actions[action]).items() <= sent.items()


def test_seats_count_from_the_viewer():
    game = get_game("manifest")
    encoding, state = game.encoding, game.start(3, "sides")
    for seat, company in enumerate(state.companies):
        company.score = seat + 1
    views = [state.view(seat) for seat in range(3)]
    parts = encoding.split(np.stack([encoding.observe(view) for view in views]))
    assert parts["score"].tolist() == [[1, 2, 3, 0, 0], [2, 3, 1, 0, 0], [3, 1, 2, 0, 0]]
    cards = encoding.slices["hand"].axes[0]
    assert {cards[index] for index in parts["hand"][2].nonzero()[0]} == {*state.companies[2].hand}
    ids = {encoding.action_ids(v, [ChooseShip((v.seat + 1) % 3, 0)])[0] for v in views}
    assert [encoding.actions[each] for each in ids] == [
        {"type": "choose_ship", "seat": 1, "ship": 0}
    ]


def test_manilas_planes_show_the_map_whichever_view_came_before():
    game = get_game("manila")
    views = [view for view, _ in played(game, 3)]
    for view in (views[-1], views[20], views[-1]):
        parts = game.encoding.split(game.encoding.observe(view))

        def cells(plane):
            return {(x, y) for y, x in np.argwhere(plane)}

        water = {(x, y) for y, row in enumerate(view.map) for x, c in enumerate(row) if c == "."}
        assert cells(parts["water"]) == water
        assert cells(parts["fields"]) == {cell for field in view.fields for cell in field.cells}
        assert cells(parts["posts"][0]) == set(view.players[view.seat].posts)
        assert cells(parts["open_land"]) == set(grid.cells_in(game.imagine(view, "").free))
        assert parts["island_open_cells"].sum() == parts["open_land"].sum()


def test_in_manila_an_anchor_settles_the_start():
    for board in get_game("manila").components.boards:
        for post in grid.spots_in(grid.marked(board, POST_MARKS)):
            assert {0, len(board) - 1}.isdisjoint(grid.CELLS[post])
            assert (grid.neighbours(1 << post) & grid.marked(board, PLANT_MARKS)).bit_count() <= 1


def test_a_count_stops_at_its_high_and_mistakes_are_named():
    game = get_game("manhattan-project")
    encoding, state = game.encoding, game.start(2, "rich")
    state.nations[0].money = 10**6
    assert encoding.split(encoding.observe(state.view(0)))["money"][0] == 100
    with pytest.raises(SetupError, match="spectator"):
        encoding.observe(state.view(None))
    with pytest.raises(IllegalMove, match="The legal ones are"):
        encoding.move(state.view(state.to_act), state.legal_moves(), 1)


def test_the_simulator_gives_the_pending_views_observation():
    game, state, sim = pending("manifest")
    view, moves, waiting = state.view(state.to_act), state.legal_moves(), (state.to_act + 1) % 3
    observe = {"op": "observe", "state": 1}
    _, own, other, wrong, described = ask(
        sim,
        IMAGINE,
        observe,
        observe | {"seat": waiting},
        observe | {"seat": 3},
        {"op": "encoding"},
    )
    assert own["observation"] == game.encoding.observe(view).tolist()
    assert own["action_ids"] == game.encoding.action_ids(view, moves)
    assert other["action_ids"] == [] and "from 0 to 2" in wrong["error"]
    assert described["version"] == own["encoding_version"]
    assert own["observation"][described["slices"]["seated"]["start"] :][:5] == [1, 1, 1, 0, 0]
    named, unnamed = ask(Simulator(), {"op": "encoding", "game": "manifest"}, {"op": "encoding"})
    assert named == described and "give `game`" in unnamed["error"]


def encoded_duel(shelf, *edits, old="", new=""):
    hook = "    def _encoding(self):\n        from .encoding import Numbers\n\n"
    hook += "        return Numbers(self.components)\n\n    def _cards("
    package = shelf.add("duel", ("game.py", "    def _cards(", hook), *edits)
    assert old in EXAMPLE
    (package / "encoding.py").write_text(EXAMPLE.replace(old, new))
    return get_game("duel")


def test_the_manuals_encoding_joins_the_conformance_suite(shelf, tiny_cli):
    encoded_duel(shelf)
    done = tiny_cli("game", "check", "duel")
    assert done.returncode == 0, done.stdout
    assert "legal moves have distinct action ids" in done.stdout


def test_a_game_may_have_none(shelf):
    shelf.add("duel")
    assert not get_game("duel").has_encoding
    (refusal,) = ask(Simulator(), {"op": "encoding", "game": "duel"})
    assert "has no encoding" in refusal["error"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Bid, card=components.cards", "Bid", "share the action id 0"),
        ("card=components.cards", "card=components.cards[1:]", "has no action id"),
        ("= score", "= score - 1", "negative.*`score`"),
        ("= score", "= __import__('random').randrange(9)", "gives another.*`score`"),
    ],
)
def test_a_faulty_encoding_fails(shelf, old, new, cause):
    table = Table(encoded_duel(shelf, old=old, new=new), 3, {})
    with pytest.raises(Failed, match=cause):
        for check in checks.CHECKS:
            check(table)


def test_an_observation_that_shows_a_secret_fails(shelf):
    leak = "state.py", "hand[:] if owner in revealed else None", "hand[:]"
    game = encoded_duel(shelf, leak, old="hands[view.seat]", new="hands[view.seat - 1]")
    with pytest.raises(Failed, match=r"shows a secret.*`hand`"):
        checks.secrets_leak_through_no_observation_or_action_id(Table(game, 3, {}))
