"""The versions of the rules, and all that tells them apart."""

from engines.contract import Ruleset


class ManhattanRules(Ruleset, frozen=True, kw_only=True):
    # The designer may decline the draft, and so only block the space.
    draft_is_optional: bool
    # After this many Place turns in a row a seat must retrieve, so no block lasts for ever.
    longest_place_streak: int | None
    # It ends after this many rounds in which nobody beats their fuel record, drafts or scores.
    rounds_to_stall: int | None
    # A game that ends short of the goal is drawn, whatever the scores.
    only_the_goal_wins: bool


RULESETS = (
    ManhattanRules(
        version=1,
        draft_is_optional=False,
        longest_place_streak=None,
        rounds_to_stall=None,
        only_the_goal_wins=False,
    ),
    ManhattanRules(
        version=2,
        draft_is_optional=True,
        longest_place_streak=8,
        rounds_to_stall=20,
        only_the_goal_wins=True,
    ),
)
