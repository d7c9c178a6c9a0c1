"""What `ladder up --demo` adds, so that a new site has something to look at."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from engines import game_ids, get_game
from ladder.access import SITE
from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.bots import services as bots
from ladder.bots.models import Bot
from ladder.ladders import services as ladders
from ladder.ladders.models import Ladder
from ladder.tournaments import services as tournaments
from ladder.tournaments.models import Tournament

OWNER = "ladder-demo"
CUP = "demo-cup"
CUP_STARTS_IN = timedelta(minutes=2)


@transaction.atomic
def prepare_demo() -> dict[str, str]:
    """An example bot on each game's ladder, and a cup. Returns the bots' keys, new each time."""
    # It has no password, so nobody logs in as it.
    owner, _ = User.objects.get_or_create(username=OWNER)
    examples = [_example_bot(owner, game) for game in game_ids()]
    if not Tournament.objects.filter(slug=CUP).exists():
        _schedule_cup(examples[0])
    return {bot.name: bots.rotate_key(owner, bot) for bot in examples}


def _example_bot(owner: User, game: str) -> Bot:
    bot = owner.bots.listed().filter(game=game).first()
    if bot is None:
        description = "An example that dials in over gRPC, as your own bot can."
        bot, _ = bots.register_bot(owner, f"{game}-example", game, Bot.Kind.REMOTE, description)
        with suppress(Conflict):
            ladders.enter(owner, Ladder.objects.get(slug=game), bot)
    return bot


def _schedule_cup(example: Bot) -> None:
    tournaments.create_tournament(
        SITE,
        slug=CUP,
        title=f"Demo cup: {get_game(example.game).title}",
        game=example.game,
        format=Tournament.Format.DOUBLE_ELIMINATION,
        table_size=2,
        starts_at=timezone.now() + CUP_STARTS_IN,
        bots=[example, *Bot.objects.filter(game=example.game, kind=Bot.Kind.HOUSE)],
    )
