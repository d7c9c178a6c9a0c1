"""A private class, run through the API, whose matches get results of the test's choosing."""

import csv
import io
from datetime import timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from ladder.accounts.models import User
from ladder.bots import services as bots
from ladder.bots.models import Bot, BotVersion, Choice
from ladder.competitions.models import Competition, Membership
from ladder.matches.models import Extension, Match
from ladder.milestones import grading
from ladder.milestones.models import HandIn, Milestone, Run
from tests.support.rows import GAME, add_workers, client_of, finish, house_bot, make_user

V1 = "/api/v1/"


def later(**span):
    return timezone.now() + timedelta(**span)


def ok(response, status=None):
    assert response.status_code == status if status else response.status_code < 300, response.text
    return response.json() if response.content else None


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def team_wins(match):
    return [1 if seat.bot.team_id == match.private_to_id else 2 for seat in match.seats.all()]


def team_loses(match):
    return [3 - place for place in team_wins(match)]


def time_passes(**span):
    """Everything that has happened, or is to, comes that much earlier."""
    for model, columns in [
        (Milestone, ["due_at"]),
        (Extension, ["due_at"]),
        (Bot, ["created_at"]),
        (Choice, ["made_at"]),
        (HandIn, ["made_at"]),
        (Membership, ["since", "until"]),
        (Run, ["deadline", "chosen_at"]),
    ]:
        for row in model.objects.all():
            for column in columns:
                if moment := getattr(row, column):
                    setattr(row, column, moment - timedelta(**span))
            row.save()


class Course:
    def __init__(self, slug="cs101", host="hana", **fields):
        self.slug, self.url, self._clients = slug, f"{V1}competitions/{slug}/", {}
        add_workers()
        house_bot("random")
        self.host = self.api(host)
        User.objects.filter(username=host).update(is_convener=True)
        usual = {"slug": slug, "game": GAME, "team_size": 3, "visibility": "private"}
        self.code = ok(self.host.post(f"{V1}competitions/", usual | fields), 201)["code"]

    @property
    def row(self):
        return Competition.objects.get(slug=self.slug)

    def api(self, name):
        if name not in self._clients:
            user = User.objects.filter(username=name).first() or make_user(name)
            self._clients[name] = client_of(user)
        return self._clients[name]

    def add(self, *names, role="members"):
        for name in names:
            self.api(name)
            ok(self.host.post(f"{self.url}{role}/", {"user": name}), 201)

    def team(self, name, *members):
        self.add(*members)
        return ok(self.host.post(f"{self.url}teams/", {"name": name, "members": members}), 201)

    def register(self, who, name, kind="hosted"):
        fields = {"name": name, "kind": kind, "competition": self.slug}
        return self.api(who).post(f"{V1}bots/", fields)

    def send(self, who, bot, source="print()", file="bot.py"):
        upload = {"file": ContentFile(source.encode(), file)}
        return self.api(who).post(f"{V1}bots/{bot}@{self.slug}/versions/", upload, "multipart")

    def upload(self, who, bot, source="print()", validated=True):
        if not Bot.objects.called(f"{bot}@{self.slug}").exists():
            ok(self.register(who, bot), 201)
        ok(self.send(who, bot, source), 201)
        version = BotVersion.objects.latest("pk")
        if validated:
            bots.accept(version)
        return version

    def milestone(self, slug="m1", **fields):
        usual = {"slug": slug, "due_at": later(hours=1), "opponents": ["greedy"], "games": 2}
        ok(self.host.post(f"{self.url}milestones/", usual | fields), 201)
        return f"{self.url}milestones/{slug}/"

    def open_matches(self):
        grading.tick(timezone.now() + grading.SETTLING)
        waiting = Match.objects.open().filter(competition=self.row, graded__isnull=False)
        return list(waiting.with_seats().order_by("pk"))

    def play(self, places=team_wins):
        """Until the milestones have nothing left to play. Returns the matches."""
        played = []
        while matches := self.open_matches():
            for match in matches:
                finish(match, places(match), log="Thinking.")
            played += matches
        return played

    def marks(self):
        return {row["user"]: row for row in rows_of(self.host.get(f"{self.url}marks.csv"))}

    def roster(self, text, **options):
        upload = {"file": ContentFile(text.encode(), "roster.csv"), **options}
        return self.host.post(f"{self.url}roster/", upload, "multipart")

    def log(self):
        return [line["text"] for line in ok(self.host.get(f"{self.url}log/"))["results"]]


def class_of_two_teams(**fields):
    """Red, with ann and abe, and Blue, with bea. Each has a bot, and tara assists."""
    course = Course(**fields)
    course.add("tara", role="assistants")
    course.red, course.blue = course.team("Red", "ann", "abe"), course.team("Blue", "bea")
    course.upload("ann", "red", "print('red 1')")
    course.upload("bea", "blue", "print('blue 1')")
    return course
