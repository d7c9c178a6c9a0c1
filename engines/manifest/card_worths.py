"""What the house bots make of a card for an Expert deck."""

from engines.manifest.components import Ability, Card

# What an ability adds to a card in an Expert deck, in Move.
ABILITY_WORTH: dict[Ability, float] = {
    "bees_knees": 4.0,
    "coast_guard_rescue": 1.0,
    "contract_shuffle": 1.0,
    "double_whammy": 1.5,
    "hedging": 2.8,
    "mutiny": 1.0,
    "pirate_attacks": 1.0,
    "putting_on_the_ritz": 0.5,
    "renegotiate": 0.5,
    "rent_a_card": 1.0,
    "rough_seas": 1.0,
    "tail_wind": 1.5,
}


def card_worth(card: Card) -> float:
    return card.move + 0.4 * card.money + ABILITY_WORTH.get(card.ability, 0)
