"""The start of a tournament: who is in it, with which version and which seeding.

Callers hold the tournament's lock.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial

from django.core.exceptions import ValidationError
from django.db.models import OuterRef

from ladder import bulk
from ladder.bots import choices, house_versions
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import notices
from ladder.matches import data_folders, extensions
from ladder.tournaments import editions, progress, sources
from ladder.tournaments.models import Entry, Tournament


class NotYet(Exception):
    """The draw must wait, and this says for what."""


def entered_bots(tournament: Tournament) -> list[Bot]:
    return [entry.bot for entry in _entered(tournament)]


def _entered(tournament: Tournament) -> list[Entry]:
    return list(tournament.entries.active().select_related("bot__team").order_by("pk"))


def by_holder(bots: Iterable[Bot]) -> Counter[int | None]:
    """Towards `entries_per_owner`, which binds neither the house nor a competition's hosts."""
    return Counter(bot.holder_key for bot in bots if bot.holder_key and not bot.is_reference)


def check_field(tournament: Tournament, bots: Sequence[Bot]) -> None:
    """Refuse a list of entrants that breaks the tournament's rules."""
    if len(bots) + (tournament.qualify_top or 0) > tournament.most_entrants:
        raise ValidationError(f"This format takes at most {tournament.most_entrants} entrants.")
    for bot, times in Counter(bots).items():
        if refusal := tournament.why_not_admitted(bot):
            raise ValidationError(refusal)
        if times > 1:
            raise ValidationError(f"{bot} is named more than once.")
    for holder, count in by_holder(bots).items():
        if count > tournament.entries_per_owner:
            names = ", ".join(bot.name for bot in bots if bot.holder_key == holder)
            raise ValidationError(
                f"{names} have one owner, and entries_per_owner is {tournament.entries_per_owner}."
            )


def start(tournament: Tournament, now: datetime) -> None:
    try:
        field = _field(tournament, now)
    except NotYet as wait:
        Tournament.objects.filter(pk=tournament.pk).exclude(note=str(wait)).update(note=str(wait))
        return
    editions.schedule_next(tournament, now)
    playing = [entry for entry in field if entry.version_id]
    if len(playing) < tournament.rules.smallest:
        reason = (
            f"A table needs {tournament.rules.smallest} entrants with a validated version, "
            f"and there were {len(playing)}."
        )
        progress.call_off(tournament, reason, now)
        text = f"{tournament} was cancelled. {reason}"
        notices.tell_staff(tournament, text, tournament.get_absolute_url())
        return
    for seeding, entry in enumerate(playing, start=1):
        entry.seeding = seeding
    bulk.save_each(Entry, ["version_id", "seeding"], {each.pk: each for each in playing if each.pk})
    Entry.objects.bulk_create(entry for entry in playing if not entry.pk)
    if unable := [entry for entry in field if not entry.version_id]:
        _leave_out(tournament, unable)
    data_folders.copy_for(tournament, [entry.bot for entry in playing])
    tournament.status, tournament.started_at, tournament.note = Tournament.Status.RUNNING, now, ""
    tournament.save(update_fields=["status", "started_at", "note"])


def _leave_out(tournament: Tournament, entries: list[Entry]) -> None:
    left_out = Entry.objects.filter(pk__in=[entry.pk for entry in entries])
    left_out.update(status=Entry.Status.EXCLUDED)
    why = "no upload that came in time validated"
    news = [
        (entry.bot.holder, f"{entry.bot} is left out of {tournament}: {why}.")
        for entry in left_out.select_related("bot__owner", "bot__team").order_by("pk")
    ]
    notices.tell_each(news, tournament.get_absolute_url())


def _field(tournament: Tournament, now: datetime) -> list[Entry]:
    """The entries and the qualifiers, in order of seeding, with versions pinned, yet unsaved."""
    for earlier in (tournament.previous, tournament.source_tournament):
        if earlier and not earlier.is_over:
            raise NotYet(f"Waiting for {earlier} to end.")
    if extensions.in_force(tournament).filter(due_at__gt=now).exists():
        raise NotYet("Waiting for a team that has an extension.")
    if source := sources.being_corrected(tournament):
        raise NotYet(f"Waiting for a ruling on {source} to take effect.")
    field = _entered(tournament)
    versions = _Versions(tournament, [entry.bot for entry in field])
    for entry in field:
        entry.version_id = versions.to_play(entry.bot)
    ranking = sources.ranking(tournament)
    field += _qualifiers(tournament, ranking, field)
    position = {bot: index for index, bot in enumerate(ranking)}
    return sorted(field, key=lambda entry: position.get(entry.bot, len(ranking)))


def _qualifiers(tournament: Tournament, ranking: list[Bot], invited: list[Entry]) -> list[Entry]:
    """The top of the ranking. A place that a bot cannot take passes to the next."""
    entered = {entry.bot for entry in invited}
    gone = set(tournament.entries.exclude(status=Entry.Status.ACTIVE).values_list("bot", flat=True))
    by_owner = by_holder(entered)
    places = tournament.qualify_top or 0
    versions = _Versions(tournament, ranking if places else [])
    qualifiers = []
    for bot in ranking:
        if not places:
            break
        if bot.pk in gone or tournament.why_not_admitted(bot):
            continue
        if bot in entered:
            places -= 1
        elif by_owner[bot.holder_key] >= tournament.entries_per_owner:
            continue
        elif version_id := versions.to_play(bot):
            qualifiers.append(
                Entry(tournament=tournament, bot=bot, version_id=version_id, qualified=True)
            )
            by_owner.update(by_holder([bot]))
            places -= 1
    return qualifiers


class _Versions:
    """What each of these bots had chosen by its deadline, read at one moment."""

    def __init__(self, tournament: Tournament, bots: list[Bot]) -> None:
        able = Bot.objects.filter(pk__in=[bot.pk for bot in bots]).exclude(team__is_active=False)
        timed = able.annotate(deadline=extensions.deadline_of_each(tournament, "team"))
        choice = partial(choices.last_of_each, deadline=OuterRef("deadline"), bot="pk")
        rows = timed.values_list("pk", choice("pk"), choice("status"))
        self._chosen = {bot: (version, status) for bot, version, status in rows}
        for bot, house in house_versions.by_bot(tournament.game, tournament.rules_version).items():
            self._chosen[bot] = (house.pk, house.status)

    def to_play(self, bot: Bot) -> int | None:
        """A version's id, or None if the bot cannot play."""
        version_id, status = self._chosen.get(bot.pk, (None, None))
        if status == BotVersion.Status.VALIDATING:
            raise NotYet(f"Waiting for {bot.versions.get(pk=version_id)} to be validated.")
        return version_id
