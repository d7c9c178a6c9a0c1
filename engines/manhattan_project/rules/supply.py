"""Paying and gaining. Every change to a nation's goods goes through here, and is announced."""

from engines.manhattan_project.catalogue import Site
from engines.manhattan_project.components import WORKER_GOODS, Goods, Kind, amounts
from engines.manhattan_project.events import BribesChanged, Gained, Paid
from engines.manhattan_project.position import Nation, Position


def can_pay(nation: Nation, cost: Goods) -> bool:
    return (
        cost.money <= nation.money
        and cost.yellowcake <= nation.yellowcake
        and cost.uranium <= nation.uranium
        and cost.plutonium <= nation.plutonium
    )


def can_afford(nation: Nation, site: Site) -> bool:
    for cost in site.costs:
        if can_pay(nation, cost):
            return True
    return not site.costs


def remove(nation: Nation, goods: Goods) -> None:
    for name, amount in amounts(goods):
        setattr(nation, name, getattr(nation, name) - amount)


def pay(state: Position, nation: Nation, cost: Goods) -> None:
    if amounts(cost):
        remove(nation, cost)
        state.announce(Paid(nation.seat, cost))


def gain(state: Position, nation: Nation, goods: Goods) -> None:
    """Whatever overflows a track is lost. Workers are left out: they are recruited."""
    limits, gained = state.catalogue.limits, {}
    for name, amount in amounts(goods):
        if name not in WORKER_GOODS:
            held = getattr(nation, name)
            if name in limits:
                amount = min(amount, limits[name] - held)
            if amount:
                setattr(nation, name, held + amount)
                gained[name] = amount
    # Only a record counts, or a seat could burn uranium and make it again for ever.
    if nation.fuel > nation.fuel_record:
        nation.fuel_record = nation.fuel
        state.note_advance()
    if gained:
        state.announce(Gained(nation.seat, Goods(**gained)))


def hire(nation: Nation, kind: Kind, count: int) -> None:
    nation.unrecruited[kind] -= count
    nation.workers[kind] += count


def set_bribes(state: Position, bribes: int) -> None:
    if bribes != state.bribes:
        state.bribes = bribes
        state.announce(BribesChanged(bribes))
