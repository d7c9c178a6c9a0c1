"""What a remote bot is told besides its matches."""

from engines.faults import Cause
from ladder.access import SITE
from ladder.bots import services as bots
from ladder.gateway import news
from ladder.ladders import services as ladders
from ladder.matches.services import create_match, default_terms
from tests.ladder.gateway.test_sdk_client import run_client
from tests.ladder.ladders.running import new_ladder
from tests.support.rows import GAME, finish, house_bot
from tests.support.site import wait_for


def ended(bot, **details):
    table = [bot.active_version, house_bot("random").active_version]
    match = create_match(default_terms(GAME), table, "challenge")
    finish(match, [2, 1], **details)
    return match


def test_a_bot_learns_what_it_missed_and_why_it_is_not_paired(rig, gateway):
    bot, key = rig.register("ada")
    missed, lost = ended(bot), ended(bot, faults={0: Cause.NO_SHOW})
    stream = rig.connect(gateway, bot, key)

    def told(count):
        wait_for(lambda: len(stream.notices) >= count, "a notice")
        return [(notice.kind, notice.match_id) for notice in stream.notices]

    assert told(3) == [("ended", missed.pk), ("forfeited", lost.pk), ("no-ladder", 0)]
    assert "place 2, score 80" in stream.notices[0].text
    assert stream.notices[1].text.endswith("no-show. detail")
    assert rig.owner.notices.get().text == f"ada forfeited {lost}: no-show. detail"
    ladders.enter(SITE, new_ladder(), bot)
    assert told(4)[3:] == [("playing", 0)]
    bots.bench(bot, "It keeps forfeiting.")
    assert told(5)[4:] == [("benched", 0)]


def test_the_sdk_shows_it(rig, gateway):
    bot, key = rig.register("ada")
    bots.bench(bot, "Naughty \x1b[2J.")
    said = []
    run_client(rig, gateway, bot, key, lambda turn: turn.moves[0], say=said.append)
    wait_for(lambda: "ada is benched: Naughty  [2J. See its page." in said, "the notice")


def test_a_match_that_it_saw_end_is_no_news_and_a_long_absence_is_summed_up(rig):
    bot, _ = rig.register("ada")
    seen = ended(bot)
    assert news.take_results({bot.pk: [seen.attempts.get().name]}) == {}
    missed = [ended(bot).pk for _ in range(news.MOST_FOR_A_BOT + 2)]
    summary, *rest = news.take_results({bot.pk: []})[bot.pk]
    assert summary.text.startswith("2 earlier matches")
    assert [notice.match_id for notice in rest] == missed[2:]
    assert news.take_results({bot.pk: []}) == {}
