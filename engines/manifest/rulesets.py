"""The versions of the rules, and all that tells them apart."""

from engines.contract import Ruleset


class ManifestRules(Ruleset, frozen=True, kw_only=True):
    pass


RULESETS = (ManifestRules(version=1), ManifestRules(version=2))
