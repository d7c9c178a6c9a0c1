"""The versions of the rules, and all that tells them apart."""

from engines.contract import Ruleset


class ManifestRules(Ruleset, frozen=True, kw_only=True):
    # A Double Whammy's Move waits to be paid, where port business cannot cancel it.
    whammy_move_waits: bool
    # More cards may be added to a payment whose cost is met.
    overpaying: bool
    # Half a dual needs the other half within reach, and is charged as a dump if none follows.
    halves_must_follow: bool
    donors_choose_piles: bool
    cycling_in_any_order: bool
    # Else `imagine` may deal a contract once for each of its points, as `search` has always met it.
    contracts_imagined_once: bool
    # For `search`: its policy and `evaluate` plan tours, and `guess` reads rivals' cargo.
    sees_further: bool


RULESETS = (
    ManifestRules(
        version=1,
        whammy_move_waits=False,
        overpaying=False,
        halves_must_follow=False,
        donors_choose_piles=False,
        cycling_in_any_order=False,
        contracts_imagined_once=False,
        sees_further=False,
    ),
    ManifestRules(
        version=2,
        whammy_move_waits=True,
        overpaying=True,
        halves_must_follow=True,
        donors_choose_piles=True,
        cycling_in_any_order=True,
        contracts_imagined_once=True,
        sees_further=True,
    ),
)
