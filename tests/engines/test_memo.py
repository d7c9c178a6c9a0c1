import pickle

from engines.memo import Memo


def test_an_answer_is_worked_out_once():
    asked = []
    memo = Memo(lambda key: asked.append(key) or -key)
    assert [memo[1], memo[2], memo[1]] == [-1, -2, -1]
    assert asked == [1, 2]


def test_it_never_outgrows_its_bound():
    memo = Memo(str, most=3)
    for key in range(10):
        assert memo[key] == str(key)
        assert len(memo) <= 3


def test_a_pickled_one_works_and_leaves_its_answers_behind():
    memo = Memo(str)
    assert memo[1] == "1"
    twin = pickle.loads(pickle.dumps(memo))
    assert not twin
    assert twin[2] == "2"
