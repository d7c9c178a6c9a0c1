import re
from collections import Counter
from pathlib import Path

from engines.chance import Chance


def draws(chance, count=8):
    return [chance.below(1000) for _ in range(count)]


def test_streams_differ_by_seed_and_by_purpose():
    streams = [Chance("a", "dice"), Chance("b", "dice"), Chance("a", "deck")]
    assert len({tuple(draws(stream)) for stream in streams}) == 3


def test_a_clone_draws_the_same_without_advancing_the_original():
    chance = Chance("a", "dice")
    draws(chance)
    assert draws(chance.clone()) == draws(chance)


def test_a_choice_of_one_uses_up_a_draw():
    lone, other = Chance("a", "dice"), Chance("a", "dice")
    assert lone.choice("x") == "x"
    other.choice("xy")
    assert draws(lone) == draws(other)


def test_every_order_of_a_shuffle_is_about_as_likely():
    chance = Chance("a", "deck")
    counts = Counter("".join(chance.shuffled("abc")) for _ in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())


def test_the_manuals_vectors_hold():
    manual = (Path(__file__).parents[2] / "docs/simulator.md").read_text("utf-8")
    rows = re.findall(r"^\| `(.+)` \| `(.+)` \| (.+) \| `(.+)` \|$", manual, re.MULTILINE)
    values = {
        "The key": lambda chance: [chance._key.hex()],
        "Two draws": lambda chance: [chance.below(2**64) for _ in range(2)],
        "Eight of `below(6)`": lambda chance: [chance.below(6) for _ in range(8)],
        "0 to 7, shuffled": lambda chance: chance.shuffled(range(8)),
    }
    assert len(rows) == 8
    for seed, purpose, what, value in rows:
        assert " ".join(map(str, values[what](Chance(seed, purpose)))) == value
