import random
from collections import Counter

import pytest

from ladder.pairing.formats import DOUBLE_ELIMINATION, KNOCKOUT, Rules, expected_matches, rank
from tests.ladder.pairing.playing import TABLES, fields, orders, pairs_in, play_out, present


def test_pairs_follow_the_usual_seeded_bracket():
    history = play_out(Rules(KNOCKOUT, 2), 6)
    assert [orders(played) for played in history] == [[(4, 5), (3, 6)], [(1, 4), (2, 3)], [(1, 2)]]
    assert history[0].byes == (1, 2)


def test_those_who_go_through_from_one_table_are_kept_apart():
    first, second, final = play_out(Rules(KNOCKOUT, 4), 16)
    assert orders(first) == [(1, 8, 9, 16), (2, 7, 10, 15), (3, 6, 11, 14), (4, 5, 12, 13)]
    assert set(pairs_in(orders(first))).isdisjoint(pairs_in(orders(second)))
    assert orders(final) == [(1, 2, 3, 4)]


@pytest.mark.parametrize(("size", "smallest"), TABLES)
def test_every_knockout_ends_with_one_winner_as_estimated(size, smallest):
    for entrants in fields(smallest):
        rules = Rules(KNOCKOUT, size, smallest, advance=1 + entrants % (size - 1))
        history = play_out(rules, entrants, random.Random(entrants))
        left, byes = list(range(1, entrants + 1)), Counter()
        for played in history:
            assert present(played) == left
            assert all(smallest <= len(order) <= size for order in orders(played))
            seated = [seat for order in orders(played) for seat in order]
            assert all(byes[bye] <= byes[seat] for bye in played.byes for seat in seated)
            byes.update(played.byes)
            through = [seat for r in played.results for seat in r.order[: r.advance]]
            left = sorted([*played.byes, *through])
        assert len(left) == 1
        (final,) = orders(history[-1])
        ranked = tuple(row.entrant for row in rank(rules, entrants, history))
        assert ranked[: len(final)] == final
        seats = [sum(map(len, orders(played))) for played in history]
        assert expected_matches(rules, entrants) == seats


def test_double_elimination_puts_out_everyone_but_the_winner_at_the_second_loss():
    rules = Rules(DOUBLE_ELIMINATION, 2)
    finals = Counter()
    for entrants in fields():
        for seed in range(entrants, entrants + (4 if entrants < 13 else 1)):
            history = play_out(rules, entrants, random.Random(seed))
            losses, byes = Counter(), Counter()
            for played in history:
                assert played.results
                assert len(present(played)) == len(set(present(played)))
                for result in played.results:
                    expected = {"upper": [{0}], "lower": [{1}], "final": [{0, 1}, {1}]}
                    assert {losses[seat] for seat in result.order} in expected[result.bracket]
                for bye in played.byes:
                    rivals = [seat for seat in present(played) if losses[seat] == losses[bye]]
                    assert byes[bye] == min(byes[seat] for seat in rivals)
                losses.update(order[1] for order in orders(played))
                byes.update(played.byes)
            winner, *others = (row.entrant for row in rank(rules, entrants, history))
            assert losses[winner] < 2
            assert all(losses[other] == 2 for other in others)
            assert orders(history[-1]) == [(winner, others[0])]
            finals[losses.total() - (2 * entrants - 2)] += 1
            assert sum(expected_matches(rules, entrants)) == 2 * (2 * entrants - 2)
    assert set(finals) == {0, 1}


@pytest.mark.parametrize("entrants", [4, 8, 16, 32, 64])
def test_a_full_double_elimination_bracket_needs_no_byes(entrants):
    history = play_out(Rules(DOUBLE_ELIMINATION, 2), entrants, random.Random(0))
    assert not any(played.byes for played in history)
