"""Everything that a seat can choose."""

from typing import ClassVar, Literal

from engines.manhattan_project.components import Goods, Kind
from engines.manhattan_project.names import name_of
from engines.records import Move


def a_worker(kind: Kind, contractor: bool) -> str:
    return f"a {'contract' if contractor else 'permanent'} {kind}"


def _price(dollars: int) -> str:
    return f"${dollars}" if dollars else "free"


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
        return f"goes to {name_of(self.space)}"


class UseBuilding(Move, frozen=True):
    """Work a building of your own or, after espionage, a rival's."""

    building: str

    def text(self) -> str:
        return f"uses {name_of(self.building)}"


class BuildBomb(Move, frozen=True):
    bomb: str

    def text(self) -> str:
        return f"builds the {name_of(self.bomb)} bomb"


class LoadBomb(Move, frozen=True):
    bomb: str

    def text(self) -> str:
        return f"loads the {name_of(self.bomb)} bomb"


class TestBomb(Move, frozen=True):
    bomb: str

    def text(self) -> str:
        return f"tests the {name_of(self.bomb)} bomb"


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
        return f"pays with {self.goods.text()}"


class Take(Move, frozen=True):
    """Take an output, as far as the tracks and the general supply allow."""

    goods: Goods

    def text(self) -> str:
        return f"takes {self.goods.text()}"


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
        return f"buys {name_of(self.building)} for {_price(self.price)}"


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
        return f"shoots down one of seat {self.rival}'s {self.aircraft}s"


class BombingRun(Move, frozen=True):
    rival: int
    building: str

    def text(self) -> str:
        return f"bombs seat {self.rival}'s {name_of(self.building)}"


class Repair(Move, frozen=True):
    """Remove one point of damage."""

    building: str
    price: int

    def text(self) -> str:
        return f"repairs {name_of(self.building)} for {_price(self.price)}"


class Done(Move, frozen=True):
    """Make no more offers, strikes or repairs."""

    step: Literal["offers", "strikes", "repairs"]

    def text(self) -> str:
        return f"makes no more {self.step}"


class DraftBomb(Move, frozen=True):
    secret: ClassVar[bool] = True

    bomb: str

    def text(self) -> str:
        return f"keeps the {name_of(self.bomb)} design"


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
