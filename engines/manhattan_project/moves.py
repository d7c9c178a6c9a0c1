"""Everything that a seat can choose."""

from typing import ClassVar, Literal

from engines.manhattan_project.components import Goods, Kind
from engines.records import Move


def a_worker(kind: Kind, contractor: bool) -> str:
    return f"a {'contract' if contractor else 'permanent'} {kind}"


class TakeBonus(Move, frozen=True):
    """Before the first turn: the fourth or fifth player's extra worker."""

    worker: Kind

    def text(self) -> str:
        return f"starts with {a_worker(self.worker, contractor=False)}"


class Retrieve(Move, frozen=True):
    """Spend the whole turn on calling workers back."""

    def text(self) -> str:
        return "retrieves workers"


class UseSpace(Move, frozen=True):
    """The turn's one main-board placement. The choice of workers follows."""

    space: str

    def text(self) -> str:
        return f"goes to {self.space} on the main board"


class UseBuilding(Move, frozen=True):
    """Work a building of your own or, after espionage, a rival's."""

    building: str

    def text(self) -> str:
        return f"uses {self.building}"


class BuildBomb(Move, frozen=True):
    bomb: str

    def text(self) -> str:
        return f"builds bomb {self.bomb}"


class LoadBomb(Move, frozen=True):
    bomb: str

    def text(self) -> str:
        return f"loads bomb {self.bomb}"


class TestBomb(Move, frozen=True):
    bomb: str

    def text(self) -> str:
        return f"tests bomb {self.bomb}"


class EndTurn(Move, frozen=True):
    def text(self) -> str:
        return "ends the turn"


class Assign(Move, frozen=True):
    """Put one worker on the space, building or bomb just chosen."""

    worker: Kind
    contractor: bool

    def text(self) -> str:
        return f"places {a_worker(self.worker, self.contractor)}"


class Pay(Move, frozen=True):
    """Choose between a building's alternative costs."""

    goods: Goods

    def text(self) -> str:
        return f"chooses to pay with {self.goods.text()}"


class Take(Move, frozen=True):
    """Take an output, as far as the tracks and the general supply allow."""

    goods: Goods

    def text(self) -> str:
        return f"chooses {self.goods.text()}"


class Decline(Move, frozen=True):
    """Take no output, building or draft. The workers stay and the cost is not returned."""

    def text(self) -> str:
        return "declines the action"


class Recruit(Move, frozen=True):
    worker: Kind
    permanent: int
    contractors: int

    def text(self) -> str:
        counts = (("permanent", self.permanent), ("contract", self.contractors))
        return "recruits " + " and ".join(
            f"{count} {terms} {self.worker}{'s' * (count > 1)}" for terms, count in counts if count
        )


class Buy(Move, frozen=True):
    """`price` is what you pay, after an engineer's discount."""

    building: str
    price: int

    def text(self) -> str:
        return f"constructs {self.building}"


class OfferTruce(Move, frozen=True):
    """Neither of you strikes the other until your next turn begins."""

    rival: int

    def text(self) -> str:
        return f"offers seat {self.rival} a truce"


class OfferJointStrike(Move, frozen=True):
    """A truce, and both strike `target` first: you now, the rival on their next turn."""

    rival: int
    target: int

    def text(self) -> str:
        return f"offers seat {self.rival} a joint strike on seat {self.target}"


class Accept(Move, frozen=True):
    def text(self) -> str:
        return "accepts the offer"


class Reject(Move, frozen=True):
    def text(self) -> str:
        return "rejects the offer"


class FighterAttack(Move, frozen=True):
    rival: int
    aircraft: Literal["fighter", "bomber"]

    def text(self) -> str:
        return f"attacks a {self.aircraft} of seat {self.rival}"


class BombingRun(Move, frozen=True):
    rival: int
    building: str

    def text(self) -> str:
        return f"bombs {self.building} of seat {self.rival}"


class Repair(Move, frozen=True):
    """Remove one point of damage."""

    building: str
    price: int

    def text(self) -> str:
        return f"repairs {self.building}"


class Done(Move, frozen=True):
    """Make no more offers, strikes or repairs."""

    step: Literal["offers", "strikes", "repairs"]

    def text(self) -> str:
        return f"is done with {self.step}"


class DraftBomb(Move, frozen=True):
    secret: ClassVar[bool] = True

    bomb: str

    def text(self) -> str:
        return f"keeps the design of bomb {self.bomb}"


MOVE_TYPES = (
    TakeBonus,
    Retrieve,
    UseSpace,
    UseBuilding,
    BuildBomb,
    LoadBomb,
    TestBomb,
    EndTurn,
    Assign,
    Pay,
    Take,
    Decline,
    Recruit,
    Buy,
    OfferTruce,
    OfferJointStrike,
    Accept,
    Reject,
    FighterAttack,
    BombingRun,
    Repair,
    Done,
    DraftBomb,
)

RETRIEVE = Retrieve()
END_TURN = EndTurn()
DECLINE = Decline()
ACCEPT = Accept()
REJECT = Reject()
DONE_OFFERING = Done("offers")
DONE_STRIKING = Done("strikes")
DONE_REPAIRING = Done("repairs")
