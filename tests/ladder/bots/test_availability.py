from itertools import product

from django.utils import timezone

from ladder.accounts.models import User
from ladder.bots import availability
from ladder.bots.models import Bot, BotVersion, Presence
from tests.ladder.competitions.course import class_of_two_teams
from tests.support.rows import hosted_bot, house_bot, make_user, remote_bot


def test_the_filter_and_the_reasons_agree_on_every_kind_of_bot(db):
    house_bot("random")
    links = ["hosted", "offline", "lost", "connecting", 0, 2]
    for number, (link, active, benched, has_version) in enumerate(product(links, *[[1, 0]] * 3)):
        owner, name = make_user(f"u{number}"), f"b{number}"
        capacity = {"offline": None, "lost": 1, "connecting": 1}.get(link, link)
        bot = (
            hosted_bot(owner, name)
            if link == "hosted"
            else remote_bot(owner, name, capacity=capacity)
        )
        changes = {"lost": {"expires_at": timezone.now()}, "connecting": {"capacity": None}}
        Presence.objects.filter(bot=bot).update(**changes.get(link, {}))
        User.objects.filter(pk=owner.pk).update(is_active=active)
        version = bot.active_version if has_version else None
        Bot.objects.filter(pk=bot.pk).update(benched="Why." * benched, active_version=version)

    Bot.objects.filter(name="b0").update(deleted_at=timezone.now())
    hosted_bot(make_user("last"), "ready")
    Bot.objects.filter(name="b1").update(game="uninstalled")
    Bot.objects.filter(name="manila-greedy").update(name="manila-dropped")
    course = class_of_two_teams()
    course.host.delete(f"{course.url}members/bea/")

    bots = Bot.objects.select_related("owner", "presence")
    for play in availability.Play:
        passed = BotVersion.objects.filter(availability.can(play, timezone.now()))
        assert {v.bot for v in passed} == {b for b in bots if not availability.why_not(b, play)}
    states = {availability.state(bot) for bot in bots}
    assert states == {"ready", "online", *(each.name for each in availability.OBSTACLES)}
