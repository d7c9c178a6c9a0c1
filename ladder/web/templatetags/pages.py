"""Small pieces that many pages show."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import template
from django.conf import settings
from django.template import Context
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from engines import game_ids, get_game
from engines.assets import EMBLEM, web_files
from ladder import access, times
from ladder.access import Act
from ladder.accounts.models import Notice, User
from ladder.api.staleness import Watched
from ladder.bots import availability
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import names
from ladder.ladders import services as ladders
from ladder.ladders.models import LedgerLine, Season
from ladder.matches import waiting
from ladder.matches.models import Match, Seat
from ladder.tournaments import services as tournaments
from ladder.tournaments.models import Tournament
from ladder.web.charts import Axis
from ladder.web.standalone import folder_of

register = template.Library()

TIE_BREAKS = {
    "buchholz": "Buchholz",
    "sonneborn-berger": "Sonneborn-Berger",
    "place": "place at the last table",
    "points": "points at the last table",
}


@register.filter
def game_title(game_id: str) -> str:
    # Matches outlive a game that has been taken away.
    return get_game(game_id).title if game_id in game_ids() else game_id


@register.filter
def bot_link(bot: object) -> str:
    """Takes a bot or its name."""
    return format_html('<a class="bot-name" href="{}">{}</a>', reverse("bot", args=[bot]), bot)


@register.filter
def owner_link(owner: str | None, bot: object) -> str:
    """Takes the name of a user or a team, and a bot of theirs or its name."""
    if not owner:
        return "the house"
    competition = names.competition_part(str(bot))
    query = {"competition": competition, "team": owner} if competition else {"owner": owner}
    return format_html('<a class="quiet" href="{}">{}</a>', reverse("bots", query=query), owner)


@register.filter
def looked_up(table: Mapping[str, str], key: str) -> str:
    return table.get(key, "") if table else ""


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"


@register.filter
def stamp(status: str) -> str:
    return format_html('<span class="stamp is-{}">{}</span>', status, status.replace("-", " "))


@register.filter
def state(bot: Bot) -> str:
    return stamp(availability.state(bot))


@register.filter
def medal(place: int, earned: object = True) -> str:
    """A rank that no play has earned is a plain number."""
    return format_html('<span class="medal medal-{}">{}</span>', place if earned else "none", place)


@register.filter
def moment(when: datetime) -> str:
    """In UTC, until site.js puts it in the reader's time zone."""
    shown = f"{when.day} {when:%b %Y, %H:%M %Z}"
    return format_html('<time datetime="{}">{}</time>', when.isoformat(timespec="seconds"), shown)


@register.filter
def moment_in(when: datetime, zone: ZoneInfo) -> str:
    """On the clocks of a named zone, whoever reads it."""
    return times.shown(when, zone)


@register.filter
def withdrawal_warning(contest: Season | Tournament) -> str:
    """What to ask before a withdrawal that its owner could not undo; empty for any other."""
    if isinstance(contest, Season):
        final = ladders.why_no_return(contest)
    else:
        final = tournaments.why_no_return(contest)
    return final and f"{final} You cannot enter this bot again, and the organisers are told."


@register.filter
def tie_break(name: str) -> str:
    return TIE_BREAKS.get(name, name)


@register.filter
def grouped(number: int) -> str:
    return f"{number:,}"


@register.filter
def elo_change(line: LedgerLine) -> str:
    return f"{line.elo_after - line.elo_before:+.1f}".replace("-", "\N{MINUS SIGN}")


@register.filter
def progress(version: BotVersion) -> str:
    found = waiting.of_version(version)
    return found.text if found else ""


@register.filter
def seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:g}"


@register.filter
def clock(parts: dict[str, int]) -> str:
    # Matches of 1.0.0 may have a bank above their total.
    bank, total = min(parts["bank_ms"], parts["total_ms"]), parts["total_ms"]
    increment = seconds(parts["increment_ms"])
    return f"{seconds(bank)} s, and {increment} s a move, up to {seconds(total)} s in all"


@register.filter
def duration(total_seconds: int) -> str:
    for unit, length in [("days", 86400), ("hours", 3600), ("minutes", 60)]:
        if total_seconds >= 2 * length:
            return f"{round(total_seconds / length)} {unit}"
    return f"{total_seconds} seconds"


@register.filter
def along(value: float, axis: Axis) -> float:
    return axis.at(value)


@register.simple_tag(takes_context=True)
def may(context: Context, act: str, subject: object = None) -> bool:
    return access.may(context["user"], Act[act], subject)


@register.simple_tag
def unread_notices(user: User) -> int:
    return Notice.objects.visible_to(user).filter(read=False).count()


@register.simple_tag
def site_setting(name: str) -> Any:
    return getattr(settings, name)


@register.simple_tag(takes_context=True)
def refreshing(context: Context, name: str, every_seconds: int, along_with: str = "") -> str:
    """Attributes by which an element replaces itself with its part of a fresh copy of the page.

    `along_with` selects other elements to replace at the same time.
    """
    return format_html(
        'id="{0}" hx-get="{1}" hx-select="#{0}" hx-swap="outerHTML" hx-trigger="every {2}s" '
        'hx-select-oob="{3}" data-refreshing',
        name,
        context["request"].get_full_path(),
        every_seconds,
        along_with,
    )


@register.filter
def noting(row: Watched, facts: str) -> str:
    """A form's `seen`: these facts about the row, as the page has them."""
    return row.signed_facts(facts.split())


@register.inclusion_tag("parts/action.html")
def action(
    label: str, route: str, *arguments: object, confirm: str = "", look: str = "", **fields: object
) -> dict[str, Any]:
    """A button that posts `fields` to a route, after asking `confirm` if that is given."""
    address = reverse(route, args=arguments)
    return {"label": label, "address": address, "confirm": confirm, "look": look, "fields": fields}


@register.simple_tag(takes_context=True)
def nav_link(context: Context, label: str, route: str) -> str:
    address = reverse(route)
    # The page for a server error has no request.
    here = getattr(context.get("request"), "path", "").startswith(address)
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, str(here).lower(), label)


@register.simple_tag(takes_context=True)
def tab(context: Context, label: str, route: str, *arguments: object) -> str:
    address = reverse(route, args=arguments)
    here = ' aria-current="page"' if context["request"].path == address else ""
    return format_html('<a href="{}"{}>{}</a>', address, mark_safe(here), label)


@register.filter
def emblem(game_id: str) -> str:
    """The game's picture, or a die for a game that has none."""
    name = f"{folder_of(game_id)}/{EMBLEM}" if EMBLEM in web_files(game_id) else "ladder/die.svg"
    return format_html('<img class="emblem" src="{}" alt="">', static(name))


@register.simple_tag(takes_context=True)
def page_address(context: Context, key: str, number: int) -> str:
    query = context["request"].GET.copy()
    query[key or "page"] = number
    return f"?{query.urlencode()}"


@register.filter
def by_place(match: Match) -> list[Seat]:
    return sorted(match.seats.all(), key=lambda seat: seat.place or 0)
