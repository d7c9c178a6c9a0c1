"""For each prompt, the rule that lists its options and the rule that carries out the answer."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from engines.manifest import prompts
from engines.manifest.position import Position
from engines.manifest.rules import (
    abilities,
    actions,
    cargo,
    contracts,
    hazards,
    market,
    movement,
    setup,
    turns,
)
from engines.records import Move


class Question(Struct, frozen=True):
    options: Callable[[Position, Any], list[Move]]
    # The prompt has left the stack by now. One that repeats puts itself back.
    answer: Callable[[Position, Any, Any], None]


QUESTIONS: dict[type[prompts.Prompt], Question] = {
    prompts.Donating: Question(setup.donations, setup.donate),
    prompts.Placing: Question(setup.berths, setup.place_ship),
    prompts.Acting: Question(actions.actions, actions.act),
    prompts.RollsOwed: Question(actions.voyage_actions, actions.act_on_voyage),
    prompts.PayingMove: Question(movement.move_payments, movement.pay_move),
    prompts.PayingMoney: Question(actions.money_payments, actions.pay_money),
    prompts.Stowing: Question(cargo.holds_to_fill, cargo.stow),
    prompts.Dumping: Question(cargo.tokens_to_dump, cargo.unload),
    prompts.Unloading: Question(contracts.tokens_to_deliver, cargo.unload),
    prompts.UnloadingExtras: Question(contracts.extras, contracts.unload_extra),
    prompts.Targeting: Question(abilities.ships_to_target, abilities.target_ship),
    prompts.ChoosingVictim: Question(hazards.victims, hazards.choose_victim),
    prompts.Defending: Question(hazards.responses, hazards.respond),
    prompts.Losing: Question(hazards.tokens_to_lose, hazards.lose_token),
    prompts.Looting: Question(hazards.places_for_loot, hazards.take_loot),
    prompts.Pushing: Question(movement.pushes, movement.push),
    prompts.Crashing: Question(cargo.tokens_to_give_up, cargo.return_token),
    prompts.Trading: Question(cargo.trades, cargo.trade),
    prompts.Hedging: Question(cargo.hedges, cargo.hedge),
    prompts.Rearranging: Question(contracts.arrangements, contracts.arrange),
    prompts.Renegotiating: Question(contracts.swaps, contracts.swap),
    prompts.GivingContract: Question(contracts.gifts, contracts.give),
    prompts.Cycling: Question(market.replacements, market.cycle_slot),
    prompts.Discarding: Question(turns.discards, turns.discard),
}
