"""A term from roster to marks on a real `ladder up`: by API and command alone, and in Chromium."""

import csv
import io
import re
import subprocess
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from engines.verify import verify
from tests.support.browser import DESKTOP, PHONE, chromium, open_page
from tests.support.forms import go_by
from tests.support.site import wait_for

GAME, PASSWORD = "manila", "correct horse battery"
BOT = b"from ladder.sdk import run\nrun(lambda turn: turn.moves[%d])\n"
ROSTER = (
    "Class list;;;\r\n\r\nName;E-mail;Student ID;Group\r\n"
    "Zoë {0};zoe@{0}.example;001;Red\r\nYan {0};yan@{0}.example;002;Red\r\n"
    "Xia {0};xia@{0}.example;003;Blue\r\n"
)


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_a_term_by_api_and_command(site, tmp_path):
    organiser, host = site.first_login(), site.add_user("hana")
    api = site.api(host["token"])

    def post(client, route, **body):
        answer = client.post(route, json=body)
        assert answer.is_success, answer.text
        return answer.json()

    def until(route, status):
        wait_for(lambda: api.get(route).json()["status"] == status, f"{route} to be {status}")

    organiser.put("users/hana/convener/", json={"convener": True}).raise_for_status()
    post(api, "competitions/", slug="api", game=GAME, joining="roster", team_size=3)
    home, students = "competitions/api/", {}
    api.post(f"{home}roster/", files={"file": ROSTER.format("api").encode("cp1252")})
    for row in table(api.get(f"{home}links.csv").content)[::2]:
        browser = site.api()
        secret = {"csrfmiddlewaretoken": browser.get(row["link"]).cookies["csrftoken"]}
        browser.post(row["link"], data=secret | {f"new_password{n}": PASSWORD for n in (1, 2)})
        token = post(site.api(), "tokens/", name=row["user"], password=PASSWORD)["token"]
        students[row["student_id"]] = token
    zoe = site.api(students["001"])
    post(api, "ladders/", slug="main", competition="api", table_size=2, paused=True)
    post(api, "bots/", name="ref", kind="hosted", competition="api")
    api.post("bots/ref@api/versions/", files={"file": ("bot.py", BOT % -1)})
    until("bots/ref@api/versions/1/", "active")
    due_at = datetime.now(UTC) + timedelta(days=1)
    post(api, f"{home}milestones/", slug="m1", due_at=str(due_at), opponents=["ref"], games=2)

    def submit(student, name, *flags, manifest=""):
        (folder := tmp_path / name).mkdir(exist_ok=True)
        (folder / "bot.py").write_bytes(BOT % 0)
        (folder / "bot.toml").write_text(manifest)
        login = {"LADDER_URL": site.url, "LADDER_TOKEN": students[student]}
        return site.ladder("submit", folder, *flags, **login)

    said = submit("001", "agent", manifest='competition = "api"')
    assert "ladder standings main@api" in said.stdout, said.stderr
    assert re.search(r"m1 \(due .+\) plays agent@api v1", said.stdout)
    milestone = f"{home}milestones/m1/"
    api.patch(milestone, json={"due_at": str(datetime.now(UTC))}).raise_for_status()
    until(milestone, "finished")
    assert [row["m1_played"] for row in table(api.get(f"{home}marks.csv").content)] == [
        "2",
        "2",
        "0",
    ]

    assert "is taken" in submit("003", "agent", "--competition", "api").stderr
    assert submit("003", "late", "--competition", "API").returncode == 0
    post(api, f"{milestone}extensions/", team="Blue", due_at=str(datetime.now(UTC)))
    final = {"format": "knockout", "table_size": 2, "bots": ["agent@api", "late@api"]}
    post(
        api,
        "tournaments/",
        slug="final",
        competition="api",
        starts_at=str(datetime.now(UTC)),
        **final,
    )
    until(milestone, "finished")
    until("tournaments/final@api/", "finished")

    login = {
        "LADDER_URL": site.url,
        "LADDER_TOKEN": students["003"],
        "LADDER_CONFIG": str(tmp_path),
    }
    command = [*site.command, "connect", "random", "--name=far", "--competition=api"]
    with subprocess.Popen(command, env=site.environment | login) as connected:
        try:
            wait_for(lambda: api.get("bots/far@api/").json().get("online"), "the bot to connect")
        finally:
            connected.kill()
    assert api.get("ladders/main@api/entries/far@api/").json()["owner"] == "Blue"

    assert zoe.get("matches/?milestone=m1@api").json()["results"] == []
    post(api, f"{milestone}release/")
    own = zoe.get("matches/?milestone=m1@api").json()["results"]
    assert len(own) == 2 and verify(io.BytesIO(zoe.get(own[0]["replay"]).content))
    marks = table(api.get(f"{home}marks.csv").content)
    assert [(row["name"], row["m1_version"], row["m1_played"]) for row in marks] == [
        ("Zoë api", "agent@api v1", "2"),
        ("Yan api", "agent@api v1", "2"),
        ("Xia api", "late@api v1", "2"),
    ]
    assert (
        float(marks[0]["m1_points"]) == zoe.get(f"{milestone}submission/").json()["mark"]["points"]
    )
    assert {row["final_place"] for row in marks} == {"1", "2"}
    with ZipFile(io.BytesIO(api.get(f"{home}export.zip").content)) as sources:
        folders = {
            name.partition("-")[0] for name in sources.namelist() if name.endswith("/bot.py")
        }
    assert folders == {"Red", "Blue"}

    api.post(f"{home}erase/", json={"slug": "api"}).raise_for_status()
    wait_for(lambda: organiser.get("bots/ref@api/").status_code == 404, "the erasure")


class Visitor:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        page.on("dialog", lambda dialog: dialog.accept())

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text, timeout=90_000)
        self.page.wait_for_load_state()
        width = self.page.viewport_size["width"]
        assert self.page.evaluate("document.documentElement.scrollWidth") <= width, text
        self.page.screenshot(
            path=self.folder / f"{width} {re.sub(r'[^a-zA-Z ]', '', text)}.png", full_page=True
        )

    def follow(self, *links):
        for link in links:
            go_by(self.page.locator("main").get_by_role("link", name=link, exact=True).first)

    def fill(self, **fields):
        for name, value in fields.items():
            field = self.page.locator(f"[name={name}]:visible")
            if isinstance(value, tuple):
                field.set_input_files(
                    {"name": value[0], "mimeType": "text/plain", "buffer": value[1]}
                )
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(value)
            elif isinstance(value, datetime):
                # People give minutes, which a test cannot wait for.
                field.evaluate("field => field.step = 1")
                field.fill(f"{value.replace(second=value.second or 1):%Y-%m-%dT%H:%M:%S}")
            else:
                field.fill(value)

    def send(self, button, shows, twice=False, **fields):
        self.fill(**fields)
        pressed = self.page.get_by_role("button", name=button, exact=True)
        pressed.dblclick() if twice else pressed.click()
        self.sees(shows)

    def download(self, link):
        with self.page.expect_download() as download:
            self.follow(link)
        return download.value.path().read_bytes()

    def add_bot(self, link, name):
        self.follow(link)
        self.page.get_by_label("Enter it on the ladder").check()
        self.send("Register", "Upload its first version", name=name)
        self.send("Upload", "Version 1 active", twice=True, file=("bot.py", BOT % 0))


def test_a_term_in_the_browser(site, tmp_path):
    user, paris = site.add_user("henri", organiser=True), ZoneInfo("Europe/Paris")
    with (
        chromium() as browser,
        open_page(browser, viewport=DESKTOP, timezone_id=paris.key) as desktop,
        open_page(browser, viewport=PHONE) as phone,
    ):
        host, zoe = Visitor(desktop, tmp_path), Visitor(phone, tmp_path)
        desktop.goto(f"{site.url}/new/competition/")
        host.send("Log in", "Create a competition", login=user["name"], password=user["password"])
        about = {"title": "AI 101", "slug": "web", "description": "Beat **ref**.", "game": GAME}
        host.send("Create", "Beat ref", twice=True, joining="roster", team_size="3", **about)
        host.follow("People", "Load a roster")
        host.send("Preview", "3 added", file=("class.csv", ROSTER.format("web").encode()))
        host.send("Apply", "Not joined: 3", twice=True)
        links = table(host.download("Download the links"))
        host.follow("Front page")
        host.follow("Create a ladder")
        desktop.get_by_label("House").uncheck()
        desktop.get_by_label("Paused").check()
        host.send("Create", "main@web", slug="main")
        host.follow("AI 101")
        host.add_bot("Add one", "ref")

        phone.goto(links[0]["link"])
        zoe.send("Set my password", "Your team", new_password1=PASSWORD, new_password2=PASSWORD)
        zoe.add_bot("Register a bot", "agent")

        host.follow("AI 101", "Set a milestone")
        desktop.get_by_label("ref@web v1").check()
        host.fill(games="60", tiers="70% = 2\n0% = 1")
        host.sees("85%at 75%")
        tomorrow = datetime.now(paris) + timedelta(days=1)
        host.send(
            "Set it", "0 of 2 played", slug="m1", games="2", practice_games="1", due_at=tomorrow
        )
        zoe.follow("AI 101", "m1")
        zoe.sees("What will be played")
        zoe.send("Practise", "Practice: agent@web v1 played", twice=True)
        phone.reload()
        assert phone.locator("#runs details").count() == 1

        stale = Visitor(desktop.context.new_page(), tmp_path)
        stale.page.goto(f"{desktop.url}edit/")
        host.follow("Edit")
        host.send("Save", "m1@web is saved", due_at=datetime.now(paris))
        host.sees("m1 finished")
        stale.send("Save", "Nothing was done", games="9")
        stale.page.close()
        phone.reload()
        zoe.sees("have not released")
        host.follow("Blue")
        desktop.get_by_text("Override the mark").click()
        host.send("Override", "Mark: 0.50", points="0.5", reason="Shown in the lab.")
        host.follow("m1")
        host.send("Release the results", "are released")
        phone.reload()
        zoe.sees("Against")
        mark = phone.locator("#mark h2").inner_text().removeprefix("Mark: ")

        host.follow("Front page", "Schedule a tournament")
        desktop.get_by_text("Entry and seeding").click()
        desktop.get_by_label("Seed from a ladder").select_option(label="main@web")
        final = {"slug": "final", "format": "knockout", "qualify_top": "2"}
        host.send("Schedule", "Winner", starts_at=datetime.now(paris), **final)
        host.follow("AI 101")
        marks = table(host.download("Marks as CSV"))
        assert [row["m1_points"] for row in marks] == [mark, mark, "0.5"] and mark in ("1", "2")
        assert [bool(row["final_place"]) for row in marks] == [True, True, False]
        with ZipFile(io.BytesIO(host.download("Graded sources"))) as sources:
            assert [sources.read(name) for name in sources.namelist()] == [BOT % 0]
        host.follow("Log")
        host.sees("Released the results of m1@web")
        desktop.set_viewport_size(PHONE)
        for tab, shows in [
            ("People", "Not joined: 2"),
            ("Teams", "Form a team"),
            ("End of term", "Erase"),
        ]:
            host.follow(tab)
            host.sees(shows)
        host.send("Archive it", "web is archived")
