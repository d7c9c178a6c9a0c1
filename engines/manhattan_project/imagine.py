"""From one seat's view to a full position, with the decks and the rivals' picks dealt anew."""

from engines.chance import Chance
from engines.manhattan_project.catalogue import Catalogue
from engines.manhattan_project.components import TEST_COUNTER
from engines.manhattan_project.position import Draft, Nation, Position, Progress
from engines.manhattan_project.rulesets import ManhattanRules
from engines.manhattan_project.state import ManhattanState
from engines.manhattan_project.view import DraftView, ManhattanView, NationView, Prompt


def imagine(
    catalogue: Catalogue, ruleset: ManhattanRules, view: ManhattanView, seed: str
) -> ManhattanState:
    state = ManhattanState(catalogue, ruleset, len(view.nations), view.options)
    _copy_public_facts(state, view)
    chance = Chance(seed, "imagine")
    _guess_hands(state, view, chance)

    seen = {*view.market, *view.bomb_row, *(bomb for draft in view.drafts for bomb in draft.row)}
    seen.update(card for nation in state.nations for card in nation.buildings)
    buildings = [card for card in state.catalogue.buildings if card not in seen]
    bombs = [card for card in state.catalogue.bombs if card not in seen]
    state.building_deck = tuple(chance.shuffled(buildings))
    state.bomb_deck = tuple(chance.shuffled(bombs))
    return state


def _copy_public_facts(state: Position, view: ManhattanView) -> None:
    assert view.prompt is not None
    state.to_act = view.to_act
    state.turn = view.turn
    state.first_player = view.first_player
    state.decision = view.prompt.decision
    state.progress = _progress(state, view, view.prompt)
    state.nations = [_nation(seat, nation) for seat, nation in enumerate(view.nations)]
    state.board = view.board.copy()
    state.contractors = view.contractors.copy()
    state.bribes = view.bribes
    state.market = view.market
    state.bomb_row = view.bomb_row
    state.test_counters = view.test_counters
    state.deals = view.deals
    state.last_advance = view.last_advance or 0
    for placed in (state.board, *(nation.placed for nation in state.nations)):
        for crew in placed.values():
            for worker in crew:
                if worker.owner is not None:
                    state.nations[worker.owner].workers_out += 1


def _progress(state: Position, view: ManhattanView, prompt: Prompt) -> Progress:
    recruits = prompt.recruits
    return Progress(
        owner=view.turn_owner,
        stage=view.stage,
        spy_visits=view.spy_visits,
        site=state.catalogue.sites[prompt.site] if prompt.site else None,
        needs=prompt.workers_needed,
        recruiting=(recruits.worker, recruits.count) if recruits else None,
        offered_to=prompt.offered_to,
        offer=prompt.offer,
        repairs_made=prompt.repairs_made,
    )


def _nation(seat: int, view: NationView) -> Nation:
    placed = {card.id: card.workers for card in view.buildings if card.workers}
    placed |= {bomb.id: bomb.workers for bomb in view.bombs if bomb.workers}
    if view.test and view.test.workers:
        placed[TEST_COUNTER] = view.test.workers
    return Nation(
        seat=seat,
        score=view.score,
        money=view.money,
        yellowcake=view.yellowcake,
        uranium=view.uranium,
        plutonium=view.plutonium,
        fighters=view.fighters,
        bombers=view.bombers,
        spies=view.spies,
        workers=view.workers.copy(),
        contractors=view.contractors.copy(),
        unrecruited=view.unrecruited.copy(),
        placed=placed,
        buildings=tuple([card.id for card in view.buildings]),
        damage={card.id: card.damage for card in view.buildings if card.damage},
        bombs=tuple([bomb.id for bomb in view.bombs]),
        loaded=tuple([bomb.id for bomb in view.bombs if bomb.loaded]),
        tested_bomb=view.test.bomb if view.test else None,
        test_counter=view.test.points if view.test else 0,
        owes_strike_on=view.owes_strike_on,
        place_streak=view.place_streak or 0,
        fuel_record=view.fuel_record or 0,
    )


def _guess_hands(state: Position, view: ManhattanView, chance: Chance) -> None:
    builders = {
        bomb: nation.seat
        for nation in state.nations
        for bomb in (*nation.bombs, nation.tested_bomb)
        if bomb is not None
    }
    state.drafts = tuple(
        [_guess_draft(draft, state.players, builders, chance) for draft in view.drafts]
    )
    for draft in state.drafts:
        for place, bomb in enumerate(draft.picks):
            if bomb not in builders:
                nation = state.nations[(draft.designer + place) % state.players]
                nation.hand = tuple(sorted((*nation.hand, bomb)))


def _guess_draft(view: DraftView, players: int, builders: dict[str, int], chance: Chance) -> Draft:
    """Cards missing from our packet went to earlier seats, and those we passed to later ones."""
    packet = view.packet or view.row
    our_place = len(view.row) - len(packet)
    earlier = [bomb for bomb in view.row if bomb not in packet]
    later = [bomb for bomb in packet if bomb not in view.picks]
    picks = []
    for places, bombs in ((range(our_place), earlier), (range(our_place, len(view.picks)), later)):
        unbuilt = chance.shuffled(bomb for bomb in bombs if bomb not in builders)
        built = {builders[bomb]: bomb for bomb in bombs if bomb in builders}
        for place in places:
            seat = (view.designer + place) % players
            picks.append(view.picks[place] or built.pop(seat, None) or unbuilt.pop())
    return Draft(view.designer, view.row, tuple(picks))
