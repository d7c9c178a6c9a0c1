"""The versions of the rules, and all that tells them apart."""

from engines.contract import Ruleset


class ManilaRules(Ruleset, frozen=True, kw_only=True):
    pass


RULESETS = (ManilaRules(version=1), ManilaRules(version=2))
