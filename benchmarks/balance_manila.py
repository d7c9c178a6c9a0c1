"""Manila's balance under the house bots: python -m benchmarks.balance_manila [--help]"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from statistics import mean, stdev
from typing import Annotated, Any, get_args

import typer
from msgspec.structs import replace

from engines import SetupError
from engines.chance import Chance
from engines.contract import State
from engines.manila import GAME, events, greedy
from engines.manila.game import Manila
from engines.manila.imagine import imagine
from engines.manila.moves import STOP, Boost, ChooseAction, SellFish
from engines.manila.names import ACTIONS, Action
from engines.manila.rulesets import RULESETS
from engines.manila.view import ManilaView, PlayerView
from engines.records import Event, Move
from engines.search import Search

Bot = Callable[[ManilaView, Sequence[Move], Chance], Move]
# The actions that a bot wants to choose among, given its view and its own board.
Taste = Callable[[ManilaView, PlayerView], Iterable[Action]]


def search(view: ManilaView, moves: Sequence[Move], chance: Chance) -> Move:
    return Search(GAME, chance).choose(view, moves)


def at_random(view: ManilaView, moves: Sequence[Move], chance: Chance) -> Move:
    return chance.choice(moves)


def first_greedy(view: ManilaView, moves: Sequence[Move], chance: Chance) -> Move:
    """Version 1's `greedy`, under the view's rules. It knows nothing of boosting late."""
    if view.prompts[0].boost_left and not view.prompts[0].ap:
        return STOP
    prompts = [
        replace(each, boost_left=0) for each in view.prompts if each.ap or not each.boost_left
    ]
    narrowed = replace(view, prompts=prompts)
    return greedy.choose(imagine(GAME.as_in(view).components, RULESETS[0], narrowed, ""), moves)


def own(view: ManilaView) -> PlayerView:
    return view.players[view.prompts[0].seat]


def keeping_to(taste: Taste, bot: Bot) -> Bot:
    """The bot, but choosing among the actions of a taste whenever one of them is on offer."""

    def choose(view: ManilaView, moves: Sequence[Move], chance: Chance) -> Move:
        liked = tuple(action for action in taste(view, own(view)) if ChooseAction(action) in moves)
        if not liked:
            return bot(view, moves, chance)
        # The house bots think from the view, so the other actions must vanish from that too.
        prompts = [replace(view.prompts[0], any_action=False), *view.prompts[1:]]
        narrowed = replace(view, action_space=liked, prompts=prompts)
        kept = [m for m in moves if not isinstance(m, ChooseAction) or m.action in liked]
        return bot(narrowed, kept, chance)

    return choose


def all_but(barred: Action) -> list[Action]:
    return [action for action in ACTIONS if action != barred]


def stopping_at(path: int, bot: Bot) -> Bot:
    """The bot, but going no further on the track than that path, counted from 1."""

    def arrived(view: ManilaView) -> bool:
        return own(view).track >= GAME.as_in(view).components.track.paths[path - 1]

    stay_away = keeping_to(lambda view, me: all_but("manila"), bot)

    def choose(view: ManilaView, moves: Sequence[Move], chance: Chance) -> Move:
        if not arrived(view):
            return bot(view, moves, chance)
        return STOP if view.prompts[0].kind == "manila" else stay_away(view, moves, chance)

    return choose


def boosting_all(bot: Bot) -> Bot:
    """The bot, but selling every fish and paying every boost as soon as it can."""

    def choose(view: ManilaView, moves: Sequence[Move], chance: Chance) -> Move:
        eager = [move for move in moves if isinstance(move, SellFish | Boost)]
        return eager[-1] if eager else bot(view, moves, chance)

    return choose


def racing(bot: Bot) -> Bot:
    """The bot, but visiting Manila whenever it can until it has five tiles."""
    return keeping_to(lambda view, me: ["manila"] if len(me.tiles) < 5 else [], bot)


def barred_bots(bot: Bot) -> dict[str, Bot]:
    """If one of these does no worse than the bot itself, what it lacks is not worth using."""
    return {
        "never fishes": keeping_to(lambda view, me: all_but("fish"), bot),
        "stops at the first path": stopping_at(1, bot),
        "stops at the fourth path": stopping_at(4, bot),
    }


def exploit_bots(bot: Bot) -> dict[str, Bot]:
    """If one of these beats the bot itself, a line of play needs no judgement."""

    def always(action: Action) -> Bot:
        return keeping_to(lambda view, me: [action], bot)

    fishmonger = keeping_to(lambda view, me: ["trade" if me.fish > 3 else "fish"], bot)
    return {f"always {action}": always(action) for action in ACTIONS} | {
        "races for five tiles": racing(bot),
        "fishes and sells": fishmonger,
        "boosts all it can": boosting_all(bot),
        "fishes, sells and boosts": boosting_all(fishmonger),
        "does nothing": lambda view, moves, chance: STOP if STOP in moves else moves[0],
        "plays at random": at_random,
    }


def play(game: Manila, bots: Sequence[Bot], seed: str) -> tuple[State[Any], list[Event]]:
    state, chance = game.start(len(bots), seed), Chance(seed, "bots")
    seen = state.all_events()
    while state.to_act is not None:
        state.apply(bots[state.to_act](state.view(state.to_act), state.legal_moves(), chance))
        seen += state.all_events()
    return state, seen


def win_share(state: State[Any], seat: int) -> float:
    places = state.outcome().places
    return (places[seat] == 1) / places.count(1)


def challenge(
    game: Manila, challenger: Bot, rival: Bot, players: int, deals: int
) -> tuple[list[float], list[float]]:
    """For each deal, played from every seat: the share of wins, and the lead over a mean rival."""
    wins, leads = [0.0] * deals, [0.0] * deals
    for deal in range(deals):
        for seat in range(players):
            bots = [challenger if other == seat else rival for other in range(players)]
            state, _ = play(game, bots, f"challenge {deal}")
            scores = list(state.outcome().scores)
            wins[deal] += win_share(state, seat) / players
            leads[deal] += (scores.pop(seat) - mean(scores)) / players
    return wins, leads


def margin(samples: Sequence[float]) -> float:
    return 1.96 * stdev(samples) / len(samples) ** 0.5


def percentages(parts: Iterable[float], whole: float, digits: int = 0) -> str:
    return " / ".join(f"{100 * part / whole:.{digits}f}" for part in parts) + " %"


def self_play(game: Manila, bot: Bot, players: int, games: int) -> None:
    by_seat, by_order = [0.0] * players, [0.0] * players
    tally: Counter[Any] = Counter()
    for number in range(games):
        seed = f"self-play {number}"
        first = game.start(players, seed).view(None).first_player
        state, seen = play(game, [bot] * players, seed)
        view = state.view(None)
        for seat, player in enumerate(view.players):
            by_seat[seat] += win_share(state, seat)
            by_order[(seat - first) % players] += win_share(state, seat)
            tally["tiles", len(player.tiles)] += 1
        tally["islands"] += len(view.islands)
        tally_events(tally, seen)

    seats = games * players
    error = 196 * (1 / players * (1 - 1 / players) / games) ** 0.5
    print(f"  wins by seat: {percentages(by_seat, games, 1)} (95% margin {error:.1f} points)")
    print(f"  wins by opening order: {percentages(by_order, games, 1)}")
    chosen = [tally["action", action] for action in ACTIONS]
    print(f"  {' / '.join(ACTIONS)}: {percentages(chosen, sum(chosen))}")
    print(f"  seats with 0 to 5 tiles: {percentages([tally['tiles', n] for n in range(6)], seats)}")
    print(f"  islands finished: {tally['finished'] / games:.1f} of {tally['islands'] / games:.1f}")
    repelled = [tally["repelled", season] for season in (1, 2, 3)]
    print(f"  typhoons repelled, by season: {percentages(repelled, seats)}")
    points = {reason: tally["points", reason] / seats for reason in get_args(events.Reason)}
    sources = ", ".join(f"{reason} {each:.0f}" for reason, each in points.items())
    print(f"  mean score {sum(points.values()):.0f}: {sources}")


def tally_events(tally: Counter[Any], seen: list[Event]) -> None:
    season = 0
    for event in seen:
        match event:
            case events.ActionBegan():
                tally["action", event.action] += 1
            case events.IslandFinished():
                tally["finished"] += 1
            case events.TyphoonStruck():
                season = event.season
            case events.TyphoonRepelled():
                tally["repelled", season] += 1
            case events.Scored():
                tally["points", event.reason] += event.points


class Study(StrEnum):
    SELF_PLAY = "self-play"
    BARRED = "barred"
    EXPLOITS = "exploits"
    FIRST = "first"


class House(StrEnum):
    GREEDY = "greedy"
    SEARCH = "search"


def main(
    study: Annotated[Study, typer.Argument()] = Study.SELF_PLAY,
    games: Annotated[int, typer.Option(min=8, help="For each player count and bot.")] = 120,
    only: Annotated[int | None, typer.Option("--players", min=2, max=4)] = None,
    rules: Annotated[int, typer.Option(help="The version of the rules.")] = GAME.rules_version,
    house: Annotated[House, typer.Option("--bot")] = House.GREEDY,
) -> None:
    try:
        game = GAME.under(rules)
    except SetupError as error:
        raise typer.BadParameter(str(error), param_hint="--rules") from None
    bot: Bot = search if house is House.SEARCH else game.greedy
    for players in [only] if only else game.player_counts:
        print(f"Rules version {rules}, {house}, {players} players, {games} games")
        if study is Study.SELF_PLAY:
            self_play(game, bot, players, games)
            continue
        challengers: dict[Study, dict[str, Bot]] = {
            Study.BARRED: barred_bots(bot),
            Study.EXPLOITS: exploit_bots(bot),
            Study.FIRST: {"version 1's greedy": first_greedy},
        }
        for name, challenger in challengers[study].items():
            wins, leads = challenge(game, challenger, bot, players, games // players)
            print(
                f"  {name}: wins {100 * mean(wins):.0f} ± {100 * margin(wins):.0f} %,"
                f" lead {mean(leads):+.1f} ± {margin(leads):.1f}"
            )


if __name__ == "__main__":
    typer.run(main)
