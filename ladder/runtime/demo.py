"""What `ladder up --demo` adds, so that a new site has something to look at."""

from contextlib import suppress
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from engines import game_ids, get_game
from engines.house import usual_rival
from ladder.access import SITE
from ladder.accounts.models import User
from ladder.bots import services as bots
from ladder.bots.models import Bot
from ladder.competitions import services as competitions
from ladder.competitions.models import Competition
from ladder.ladders import services as ladders
from ladder.ladders.models import Ladder
from ladder.milestones import services as milestones
from ladder.terms import fewest_players
from ladder.tournaments import services as tournaments
from ladder.tournaments.models import Tournament

OWNER = "ladder-demo"
CUP = "demo-cup"
CUP_STARTS_IN = timedelta(minutes=2)
CLASS = "demo-class"
CLASS_PAGE = """\
This is how a class looks to its students. **Join** it, and then:

1. Register a bot here, or run `ladder submit --competition demo-class`.
2. Open the first milestone, see which version will be played, and practise.
3. Form a team with a friend.

An organiser sees it as a host does, with the people, the marks and the log.
"""
FORTNIGHT = timedelta(days=14)


@transaction.atomic
def prepare_demo() -> dict[str, str]:
    """An example bot on each game's ladder, a cup and a class. Returns the bots' new keys."""
    # It has no password, so nobody logs in as it.
    owner, _ = User.objects.get_or_create(username=OWNER)
    examples = [_example_bot(owner, game) for game in game_ids()]
    if not Tournament.objects.filter(slug=CUP).exists():
        _schedule_cup(examples[0])
    if not Competition.objects.called(CLASS).exists():
        _open_class(examples[0].game)
    return {bot.name: bots.rotate_key(owner, bot) for bot in examples}


def _example_bot(owner: User, game: str) -> Bot:
    bot = owner.bots.listed().filter(game=game).first()
    if bot is None:
        description = "An example that dials in over gRPC, as your own bot can."
        bot, _ = bots.register_bot(owner, f"{game}-example", game, Bot.Kind.REMOTE, description)
        # The ladder of that name may be older than the game, and for another.
        with suppress(ValidationError):
            ladders.enter(owner, Ladder.objects.called(game).get(), bot)
    return bot


def _schedule_cup(example: Bot) -> None:
    tournaments.create_tournament(
        SITE,
        slug=CUP,
        title=f"Demo cup: {get_game(example.game).title}",
        game=example.game,
        format=Tournament.Format.DOUBLE_ELIMINATION,
        table_size=fewest_players(example.game),
        starts_at=timezone.now() + CUP_STARTS_IN,
        bots=[example, *Bot.objects.filter(game=example.game, kind=Bot.Kind.HOUSE)],
    )


def _open_class(game: str) -> None:
    fields = {"visibility": "public", "joining": "open", "team_size": 3, "description": CLASS_PAGE}
    course = competitions.create(SITE, slug=CLASS, title="Demo class", game=game, **fields)
    # The arena's ladders keep the house bots busy enough.
    size = fewest_players(game)
    ladders.create_ladder(SITE, "main", game, size, competition=course, idle_matches_per_hour=0)
    today = timezone.now().replace(hour=17, minute=0, second=0, microsecond=0)
    opponents = dict.fromkeys(["random", usual_rival(get_game(game))])
    for number, opponent in enumerate(opponents, 1):
        milestones.create(
            SITE,
            course,
            milestones.opponents_called(course, [opponent]),
            slug=f"beat-{opponent}",
            title=f"Beat {opponent}",
            due_at=today + number * FORTNIGHT,
            tiers=[{"rate": 0.5, "points": 1}, {"rate": 0.7, "points": 2}],
            release_when_finished=True,
        )
