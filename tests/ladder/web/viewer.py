"""What the viewer's tests share."""

import gzip
import json

GAME = "manhattan-project"
HOSTILE = "<img src=x onerror=alert(1)>"
IN_SIGHT = """() => [".boards", ".scores", ".story", ".transport"].every((part) => {
    const box = document.querySelector(part).getBoundingClientRect();
    return box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
})"""


def lines_of(replay, kind):
    lines = map(json.loads, gzip.decompress(replay).splitlines())
    return [line for line in lines if line["type"] == kind]


def result_of(replay):
    """As the verdict must put it."""
    (header,), (outcome,) = lines_of(replay, "header"), lines_of(replay, "outcome")
    if outcome["places"].count(1) > 1:
        return "share first place"
    return f"{header['seats'][outcome['places'].index(1)]['bot']} wins"


def position(page):
    return int(page.locator(".counter").inner_text().split("/")[0])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)
