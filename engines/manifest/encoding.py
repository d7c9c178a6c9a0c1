"""The action ids and the observation. Any change to either is a new `version`."""

from typing import Any, get_args

from msgspec import UNSET
from msgspec.structs import replace

from engines.encoding import Encoding, Layer, Seats, Sides, after_seat, counter, rows
from engines.manifest import moves
from engines.manifest.board import SHIPS
from engines.manifest.components import HOLDS, WINDS, Ability, Components
from engines.manifest.position import EMPTY_HOLDS, Ship, Turn
from engines.manifest.prompts import AnyPrompt, Purchase
from engines.manifest.rules.market import SLOTS
from engines.manifest.view import CompanyView, ManifestView
from engines.records import Record

SIDES = range(5)
PILES = range(3)
MARKET = range(SLOTS)
HOLD_NUMBERS = range(1, HOLDS + 1)
PAYABLE = (moves.Sail, *get_args(Purchase))
PROMPTS = get_args(AnyPrompt)


class ManifestEncoding(Encoding[ManifestView]):
    version = 1

    def __init__(self, components: Components) -> None:
        super().__init__()
        self._places = [place.id for place in components.places]
        self._cargo = [cargo.id for cargo in components.cargo]
        self._contracts = [contract.id for contract in components.contracts]
        self._cards = [card.id for card in components.cards]
        self._count_cards = counter(self._cards)
        self._declare_actions(components)
        self._declare_companies(max(contract.points for contract in components.contracts))
        self._declare_table(components)
        self._declare_turn()
        self._declare_prompt()

    def _declare_actions(self, components: Components) -> None:
        add, places, cargo, contracts = (
            self._add_actions,
            self._places,
            self._cargo,
            self._contracts,
        )
        for_sale = [card.id for card in components.market_deck]
        renters = [card.id for card in components.cards if card.ability == "rent_a_card"]
        for ending in (moves.EndTurn, moves.Done, moves.Roll, moves.Accept, moves.NextPile):
            add(ending)
        for plain in (moves.BuyContract, moves.Cycle, moves.DefendAgain):
            add(plain)
        # Version 1 of the rules has no choice of pile.
        add(moves.Donate, contract=contracts, pile=(UNSET, *PILES))
        add(moves.PlaceShip, ship=SHIPS, at=places)
        add(moves.Sail, ship=SHIPS, to=places)
        add(moves.Push, to=places)
        add(moves.Load, ship=SHIPS, cargo=cargo)
        add(moves.Dump, ship=SHIPS)
        add(moves.Redeploy, ship=SHIPS)
        add(moves.Deliver, contract=contracts)
        add(moves.DeliverHalf, ship=SHIPS, cargo=cargo)
        for with_card in (moves.Pay, moves.UseAbility, moves.Defend):
            add(with_card, card=self._cards, rented=[None])
            add(with_card, card=renters, rented=for_sale)
        add(moves.Discard, card=self._cards)
        add(moves.BuyCard, card=for_sale)
        add(moves.Upgrade, card=[pair.starter.id for pair in components.letters])
        add(moves.Replace, slot=MARKET)
        add(moves.Keep, slot=MARKET)
        for on_hold in (moves.Stow, moves.Unload, moves.GiveUp):
            add(on_hold, ship=SHIPS, hold=HOLD_NUMBERS, cargo=cargo)
        add(moves.DeclineLoot, cargo=cargo)
        add(moves.Trade, hold=HOLD_NUMBERS, give=cargo, take=cargo)
        add(moves.ChooseShip, seat=Seats(SIDES), ship=SHIPS)
        add(moves.ChooseVictim, seat=Seats(SIDES[1:]))
        add(moves.PutContract, contract=contracts, pile=PILES)
        add(moves.SwapContract, give=contracts, take=contracts)

    def _declare_companies(self, dearest: int) -> None:
        add, cards, contracts = self._add_slice, self._cards, self._contracts
        self._seated = add("seated", SIDES)
        self._score = add("score", SIDES, high=40)
        self._ship_at = add("ship_at", SIDES, SHIPS, self._places)
        self._holds = add("holds", SIDES, SHIPS, HOLD_NUMBERS, self._cargo, high=2)
        self._move = add("move", SIDES, SHIPS, high=30)
        self._doubled_move = add("doubled_move", SIDES, SHIPS, high=30)
        self._wind = add("wind", SIDES, SHIPS, WINDS)
        self._double_stacked = add("double_stacked", SIDES, SHIPS)
        self._hand = add("hand", cards, high=4)
        self._hand_size = add("hand_size", SIDES, high=12)
        self._played = add("played", SIDES, cards, high=4)
        self._hand_and_deck = rows(add("hand_and_deck", SIDES, cards, high=4))
        self._own_deck = add("own_deck_size", SIDES, high=34)
        self._own_discards = rows(add("own_discards", SIDES, cards, high=4))
        self._private = add("contracts", contracts)
        self._prices = add("contract_prices", SIDES, range(1, dearest + 1), high=4)
        self._known = add("known_contracts", SIDES, contracts)
        self._completed = add("completed", contracts)
        self._donation = add("donation", contracts)
        self._donation_price = add("donation_price", SIDES, high=3)
        self._donation_pile = add("donation_pile", SIDES, PILES)
        self._cash_crisis = add("cash_crisis", SIDES)
        self._spare_defence = add("spare_defence", SIDES)
        self._debt = add("debt", SIDES, high=8)
        self._deck_prices = add("contract_deck_prices", range(len(contracts)), high=dearest)

    def _declare_table(self, components: Components) -> None:
        add, contracts = self._add_slice, self._contracts
        self._on_offer = add("display_tops", contracts)
        self._display = add("display_depths", PILES, contracts, high=12)
        self._supply = add("supply", self._cargo, high=6)
        self._market = add("market", MARKET, [card.id for card in components.market_deck])
        self._deck = add("deck_size", high=54)
        self._discards = add("discards", self._cards, high=4)
        self._dice = add("dice", components.die, high=2)
        self._expert = add("expert")
        self._target = add("target", high=20)
        self._rules_version = add("rules_version", high=10)
        self._round = add("round", high=60)
        self._rounds_left = add("rounds_left", high=60)
        self._turns_left = add("final_turns_left", high=len(SIDES))
        self._idle_turns = add("idle_turns", high=15)
        self._first_player = add("first_player", SIDES)
        self._to_act = add("to_act", SIDES)

    def _declare_turn(self) -> None:
        add = self._add_slice
        self._turn_owner = add("turn_owner", SIDES)
        self._purse = add("purse", high=20)
        self._overdrawn = add("overdrawn", high=8)
        self._rolls_owed = add("rolls_owed", SHIPS, high=6)
        self._sunk = add("sunk", SHIPS)
        self._half_ports = add("half_ports", self._places, high=4)
        self._half_cargo = add("half_cargo", self._cargo, high=4)
        self._quay = add("quay", self._cargo, high=6)
        self._quay_first = add("quay_first", self._cargo)
        self._lifted = add("lifted", self._contracts)
        self._confusions = add("confusions", high=2)
        self._bought = add("bought", get_args(Ability))
        self._idle = add("idle")
        self._whammies = add("whammies", self._cards, high=4)
        self._paid_for = self._add_kinds("paid_for", PAYABLE)
        self._paid_ship = add("paid_for_ship", SHIPS)

    def _declare_prompt(self) -> None:
        """A slice for each field of any prompt, and of the move that it may ask payment for."""
        add = self._add_slice
        self._prompt = self._add_kinds("prompt", PROMPTS)
        self._waiting = self._add_kinds("waiting_prompts", PROMPTS, high=8)
        self._paying_for = self._add_kinds("paying_for", PAYABLE)
        labels: dict[str, Any] = {
            "ship": SHIPS,
            "ships": SHIPS,
            "hold": HOLD_NUMBERS,
            "to": self._places,
            "cargo": self._cargo,
            "contract": self._contracts,
            "card": self._cards,
            "hazard": (*get_args(Ability), "red_water"),
            "ability": get_args(Ability),
            "pile": PILES,
            "slot": MARKET,
            "slots": MARKET,
        }
        self._labelled = {
            name: add(f"prompt_{name}", axis, high=2 if name == "slots" else 1)
            for name, axis in labels.items()
        }
        self._seats = {
            name: add(f"prompt_{name}", SIDES) for name in ("spared", "attacker", "owner")
        }
        highs = {"cost": 6, "dollars": 4, "most_empty": 3}
        highs |= dict.fromkeys(("hedging", "optional", "rolled", "loot"), 1)
        self._numbers = {name: add(f"prompt_{name}", high=high) for name, high in highs.items()}

    def _players(self, view: ManifestView) -> int:
        return len(view.companies)

    def _layers(self, view: ManifestView, sides: Sides) -> list[Layer]:
        table = replace(view, companies=None, prompts=None, current=None)
        rivals = after_seat(view.companies, view.seat)
        return [(self._fill_rivals, rivals), (self._fill_table, table, sides)]

    def _fill_rivals(self, out: Any, rivals: list[CompanyView]) -> None:
        for side, rival in enumerate(rivals, 1):
            self._fill_company(out, rival, side)

    def _fill(self, out: Any, view: ManifestView, sides: Sides) -> None:
        own = view.companies[sides.index(0)]
        self._fill_company(out, own, 0)
        for card in own.hand or ():
            out[self._hand[card]] += 1.0
        for contract in own.contracts or ():
            out[self._private[contract]] = 1.0
        if own.donation:
            out[self._donation[own.donation]] = 1.0
        self._fill_turn(out, view.current, sides)
        if view.prompts:
            asked, *waiting = view.prompts
            out[self._prompt[type(asked)]] = 1.0
            self._fill_fields(out, asked, sides)
            for prompt in waiting:
                out[self._waiting[type(prompt)]] += 1.0

    def _fill_company(self, out: Any, company: CompanyView, side: int) -> None:
        out[self._seated[side]] = 1.0
        out[self._score[side]] = company.score
        out[self._hand_size[side]] = company.hand_size
        out[self._own_deck[side]] = company.deck_size
        for card in company.played:
            out[self._played[side][card]] += 1.0
        out[self._hand_and_deck[side]] = self._count_cards(company.hand_and_deck)
        out[self._own_discards[side]] = self._count_cards(company.discards)
        for price in company.contract_prices:
            out[self._prices[side][price]] += 1.0
        for contract in company.known_contracts:
            out[self._known[side][contract]] = 1.0
        for contract in company.completed:
            out[self._completed[contract]] = 1.0
        if company.donation_price:
            out[self._donation_price[side]] = company.donation_price
        if company.donation_pile is not UNSET:
            out[self._donation_pile[side][company.donation_pile]] = 1.0
        if company.cash_crisis:
            out[self._cash_crisis[side]] = 1.0
        if company.spare_defence:
            out[self._spare_defence[side]] = 1.0
        if company.debt:
            out[self._debt[side]] = company.debt
        for number, ship in enumerate(company.ships):
            self._fill_ship(out, ship, side, number)

    def _fill_ship(self, out: Any, ship: Ship, side: int, number: int) -> None:
        if ship.at:
            out[self._ship_at[side][number][ship.at]] = 1.0
        if ship.holds != EMPTY_HOLDS:
            for hold, tokens in enumerate(ship.holds, 1):
                for cargo in tokens:
                    out[self._holds[side][number][hold][cargo]] += 1.0
        if ship.move or ship.doubled_move:
            out[self._move[side][number]] = ship.move
            out[self._doubled_move[side][number]] = ship.doubled_move
        if ship.wind:
            out[self._wind[side][number][ship.wind]] = 1.0
        if ship.double_stacked:
            out[self._double_stacked[side][number]] = 1.0

    def _fill_table(self, out: Any, view: ManifestView, sides: Sides) -> None:
        for number, pile in enumerate(view.display):
            for depth, contract in enumerate(pile, 1):
                out[self._display[number][contract]] = depth
            if pile:
                out[self._on_offer[pile[0]]] = 1.0
        for position, price in enumerate(view.contract_deck_prices, self._deck_prices[0]):
            out[position] = price
        for cargo, left in view.supply.items():
            out[self._supply[cargo]] = left
        for slot, card in enumerate(view.market):
            if card:
                out[self._market[slot][card]] = 1.0
        out[self._deck] = view.deck_size
        for card in view.discards:
            out[self._discards[card]] += 1.0
        for face in view.dice or ():
            out[self._dice[face]] += 1.0
        self._fill_progress(out, view, sides)

    def _fill_progress(self, out: Any, view: ManifestView, sides: Sides) -> None:
        out[self._expert] = view.options.mode == "expert"
        out[self._target] = view.target
        out[self._rules_version] = view.rules_version or 1
        out[self._round] = view.round
        out[self._rounds_left] = max(0, view.options.round_cap - view.round)
        if view.last_turn is not None:
            out[self._turns_left] = view.last_turn - view.turn + 1
        out[self._idle_turns] = view.idle_turns
        out[self._first_player[sides[0]]] = 1.0
        if view.to_act is not None:
            out[self._to_act[sides[view.to_act]]] = 1.0

    def _fill_turn(self, out: Any, turn: Turn, sides: Sides) -> None:
        out[self._turn_owner[sides[turn.seat]]] = 1.0
        if turn.purse:
            out[self._overdrawn if turn.purse < 0 else self._purse] = abs(turn.purse)
        if turn.rolls_owed:
            out[self._rolls_owed[turn.voyage]] = turn.rolls_owed
        if turn.confusions:
            out[self._confusions] = turn.confusions
        if turn.idle:
            out[self._idle] = 1.0
        for ship in turn.sunk:
            out[self._sunk[ship]] = 1.0
        for port, cargo in turn.halves:
            out[self._half_ports[port]] += 1.0
            out[self._half_cargo[cargo]] += 1.0
        for cargo in turn.quay:
            out[self._quay[cargo]] += 1.0
        if turn.quay:
            out[self._quay_first[turn.quay[0]]] = 1.0
        for contract in turn.lifted:
            out[self._lifted[contract]] = 1.0
        for ability in turn.bought:
            out[self._bought[ability]] = 1.0
        for card in turn.whammies or ():
            out[self._whammies[card]] += 1.0
        if turn.paid_for:
            out[self._paid_for[type(turn.paid_for)]] = 1.0
            if type(turn.paid_for) is moves.Sail:
                out[self._paid_ship[turn.paid_for.ship]] = 1.0

    def _fill_fields(self, out: Any, record: Record, sides: Sides) -> None:
        for name in record.__struct_fields__:
            # The prompt's own seat is the one to act.
            if name == "seat" or (value := getattr(record, name)) is None or value is UNSET:
                continue
            if name in self._numbers:
                out[self._numbers[name]] = value
            elif name in self._seats:
                out[self._seats[name][sides[value]]] = 1.0
            elif type(value) not in self._paying_for:
                for label in value if isinstance(value, tuple) else (value,):
                    out[self._labelled[name][label]] += 1.0
            else:
                out[self._paying_for[type(value)]] = 1.0
                self._fill_fields(out, value, sides)
