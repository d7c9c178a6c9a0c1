"""What things are called on the board, where moves and events have an id or an index."""

import re


def ship_name(ship: int) -> str:
    """Ships are lettered, because their holds are numbered."""
    return f"ship {'AB'[ship]}"


def pile_name(pile: int) -> str:
    return f"pile {pile + 1}"


def slot_name(slot: int) -> str:
    return f"market slot {slot + 1}"


def contract_name(contract: str) -> str:
    return f"“{contract}”"


def card_title(card: str) -> str:
    """An id may end with a note in brackets, which is no part of the title on the card."""
    return re.sub(r"\s*\(.*\)$", "", card)


def card_name(card: str, rented: str | None = None) -> str:
    """With its two values, where cards of one title differ in them."""
    if rented is not None:
        return f"{card_name(rented)} through {card_name(card)}"
    lettered = re.search(r"\((Starter|Upgrade) .\)$", card)
    return card_title(card) if lettered else re.sub(r"\((\d+)/(\$\d+)\)$", r"(\1 Move, \2)", card)
