"""Views are put together from shared tables, which no bot may be able to reach."""

from itertools import islice

import msgspec
import pytest

from engines import get_game
from engines.playing import decisions


def wreck(value):
    """Change everything in it that can be changed."""
    if isinstance(value, msgspec.Struct):
        for name in value.__struct_fields__:
            wreck(getattr(value, name))
            if not value.__struct_config__.frozen:
                setattr(value, name, None)
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            wreck(item)
        if not isinstance(value, tuple):
            value.clear()


@pytest.mark.parametrize(
    ("game_id", "options"), [("manhattan-project", {}), ("manifest", {"mode": "expert"})]
)
def test_changing_a_view_changes_no_later_one(game_id, options):
    game = get_game(game_id)
    state = game.start(3, "views", options)
    for _ in islice(decisions(game, state, "views", greedy_share=1), 300):
        before = msgspec.json.encode(state.view(0))
        wreck(state.view(0))
        assert msgspec.json.encode(state.view(0)) == before
