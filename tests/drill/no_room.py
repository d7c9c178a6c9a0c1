"""Uploads to a site whose disk is nearly full, and checks what is said and what is left.

Its arguments are a folder for logs, a small file system that it may fill, and an empty database.
"""

import os
import random
import shutil
import sys
from pathlib import Path

import httpx

from ladder.runtime import addresses, boot
from tests.drill import processes
from tests.drill.small_disk import fill
from tests.support.site import Site, wait_for

MB = 1024 * 1024
VERSIONS = "/bots/mine/versions/"


class Disk:
    def __init__(self, root):
        self.root, self.ballast = root, root / "ballast"

    def leave(self, megabytes):
        fill(self.ballast)
        os.truncate(self.ballast, self.ballast.stat().st_size - megabytes * MB)

    def files(self):
        found = [path for path in self.root.rglob("*") if path.is_file()]
        return {path for path in found if path != self.ballast and "sqlite3" not in path.name}


def add_author():
    """Her token, and her session."""
    boot.load_django()
    from django.test import Client

    from ladder.accounts.services import issue_token
    from tests.support.rows import add_workers, hosted_bot, make_user

    ada, browser = make_user("ada"), Client()
    hosted_bot(ada, "mine")
    add_workers()
    browser.force_login(ada)
    return issue_token(ada), browser.cookies["sessionid"].value


def check_uploads(disk, web, token):
    bot = {"file": ("bot.py", random.Random(0).randbytes(5 * MB))}
    by_api = {"url": f"/api/v1{VERSIONS}", "headers": {"Authorization": f"Bearer {token}"}}
    by_page = {"url": VERSIONS, "data": {"csrfmiddlewaretoken": web.cookies["csrftoken"]}}
    before = disk.files()
    # Too little to receive it, to pack it, and to store it.
    for megabytes in (2, 7, 12):
        disk.leave(megabytes)
        api, page = web.post(**by_api, files=bot), web.post(**by_page, files=bot)
        assert (api.status_code, page.status_code) == (507, 507), (megabytes, api.text, page.text)
        assert api.json() == {"detail": "The disk is full. Try again later."}
        assert "<h1>The disk is full</h1>" in page.text
        wait_for(lambda: disk.files() == before, "the upload's files to go", 20)
        wait_for(lambda: shutil.disk_usage(disk.root).free > (megabytes - 1) * MB, "room", 20)  # noqa: B023
    disk.leave(0)
    assert [web.get("/readyz").json()["storage"] for _ in range(3)] == [False] * 3
    assert disk.files() == before
    disk.ballast.unlink()
    assert web.post(**by_api, files=bot).status_code == 201


def check_commands(disk, site, elsewhere, empty_database):
    def refused(*arguments, **settings):
        done = site.ladder(*arguments, **settings)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
        assert "disk is full" in done.stderr, done.stderr

    from ladder.operations.backup import back_up

    disk.leave(2)
    before = disk.files()
    refused("backup", disk.root / "site.zip")
    assert disk.files() == before
    back_up(elsewhere / "site.zip")
    shutil.copy(empty_database, elsewhere)
    database = f"sqlite:///{elsewhere / 'ladder.sqlite3'}"
    refused("restore", elsewhere / "site.zip", DATABASE_URL=database)
    assert disk.files() == before


def main(folder, root, empty_database):
    disk = Disk(root)
    for name in ("data", "tmp"):
        (root / name).mkdir()
    shutil.copy(empty_database, root / "data")
    os.environ |= {"LADDER_DATA": str(root / "data"), "TMPDIR": str(root / "tmp")}
    token, session = add_author()
    site = Site(root)
    command = ["ladder", "serve", "web", "--host=127.0.0.1", f"--port={site.port}", "--processes=1"]
    cookies = {"sessionid": session, "csrftoken": "a" * 32}
    with (
        processes.Role("web", folder, command, site.environment),
        httpx.Client(base_url=site.url, cookies=cookies, timeout=60) as web,
    ):
        wait_for(lambda: addresses.listening("127.0.0.1", site.port), "the web server")
        check_uploads(disk, web, token)
    check_commands(disk, site, folder, empty_database)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
