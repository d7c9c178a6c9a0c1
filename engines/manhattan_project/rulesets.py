"""The versions of the rules, and all that tells them apart."""

from engines.contract import Ruleset


class ManhattanRules(Ruleset, frozen=True, kw_only=True):
    pass


RULESETS = (ManhattanRules(version=1), ManhattanRules(version=2))
