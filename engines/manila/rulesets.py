"""The versions of the rules, and all that tells them apart."""

from engines.contract import Ruleset
from engines.manila.weights import WEIGHTS_1, WEIGHTS_2, Weights


class ManilaRules(Ruleset, frozen=True, kw_only=True):
    # Whether what was not paid of the boost before an action may be paid in the course of it.
    boost_during_action: bool
    # The files that are laid over `components.toml`, in order.
    component_changes: tuple[str, ...]
    weights: Weights
    # Whether greedy prices its common choices, where it once played each of them out.
    prices_moves: bool
    # Whether `evaluate` adds `corrections.py` to greedy's estimate.
    corrects_estimates: bool


RULESETS = (
    ManilaRules(
        version=1,
        boost_during_action=False,
        component_changes=(),
        weights=WEIGHTS_1,
        prices_moves=False,
        corrects_estimates=False,
    ),
    ManilaRules(
        version=2,
        boost_during_action=True,
        component_changes=("components_2.toml",),
        weights=WEIGHTS_2,
        prices_moves=True,
        corrects_estimates=True,
    ),
)
