"""Trade: each AP sells fish, moves plants to their columns or activates a storage tile."""

from itertools import combinations_with_replacement

from engines.manila.components import STORAGE_TILES
from engines.manila.moves import STOP, ActivateStorage, MovePlants, SellFish
from engines.manila.names import Payment
from engines.manila.position import Player, Position, Prompt
from engines.manila.rules.gains import gain_coins, gain_sandbags
from engines.records import Move

_SALES = (SellFish(1), SellFish(2))


def offer_trades(position: Position, prompt: Prompt) -> list[Move]:
    player = position.seats[prompt.seat]
    moves: list[Move] = list(_SALES[: player.fish])
    if player.coins:
        moves += _purchases(player, "coin")
    if player.spendable_fish:
        moves += _purchases(player, "fish")
    moves.append(STOP)
    return moves


def _purchases(player: Player, pay: Payment) -> list[Move]:
    held = [plant for plant, count in player.holding.items() if count]
    moves: list[Move] = [MovePlants((plant,), pay) for plant in held]
    for first, second in combinations_with_replacement(held, 2):
        if first != second or player.holding[first] > 1:
            moves.append(MovePlants((first, second), pay))
    if player.storage_tiles < STORAGE_TILES:
        moves.append(ActivateStorage(pay))
    return moves


def _pay(player: Player, pay: Payment) -> None:
    if pay == "coin":
        player.coins -= 1
    else:
        player.fish -= 1


def fish_price(player: Player) -> int:
    return 3 if "better_fish_price" in player.tiles else 2


def sell_fish(position: Position, prompt: Prompt, move: SellFish) -> None:
    player = position.seats[prompt.seat]
    player.fish -= move.count
    gain_coins(position, prompt.seat, fish_price(player) * move.count)
    position.resume("trade", prompt, spent=1)


def move_plants(position: Position, prompt: Prompt, move: MovePlants) -> None:
    player = position.seats[prompt.seat]
    _pay(player, move.pay)
    for plant in move.plants:
        player.holding[plant] -= 1
        player.columns[plant] += 1
    position.resume("trade", prompt, spent=1)


def activate_storage(position: Position, prompt: Prompt, move: ActivateStorage) -> None:
    player = position.seats[prompt.seat]
    _pay(player, move.pay)
    player.storage_tiles += 1
    if "stocked_storage" in player.tiles:
        gain_sandbags(position, prompt.seat, 2)
    position.resume("trade", prompt, spent=1)
