"""Where each seat's points came from: its own contracts or the display's, small or large."""

from collections.abc import Sequence

from engines.contract import Points
from engines.manifest.events import ContractCompleted, DrewContract
from engines.manifest.moves import Donate, PutContract, SwapContract
from engines.records import Event, Played

LARGE = 3
# By whether the contract was private, and whether it was large.
CAUSES = {
    (True, False): f"Private contracts under {LARGE} points",
    (True, True): f"Private contracts of {LARGE} or more",
    (False, False): f"Public contracts under {LARGE} points",
    (False, True): f"Public contracts of {LARGE} or more",
}


def by_cause(players: int, events: Sequence[Event]) -> Points:
    points = {cause: [0] * players for cause in CAUSES.values()}
    private: set[str | None] = set()
    for event in events:
        match event:
            case DrewContract(contract=contract):
                private.add(contract)
            case Played(move=Donate(contract=contract) | PutContract(contract=contract)):
                private.discard(contract)
            case Played(move=SwapContract(give=give, take=take)):
                private.remove(give)
                private.add(take)
            case ContractCompleted():
                cause = CAUSES[event.contract in private, event.points >= LARGE]
                points[cause][event.seat] += event.points
    return points
