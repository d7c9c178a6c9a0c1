"""`ladder logs`: what your bots printed in a match on the site, and why they forfeited."""

from typing import Annotated, Any

import msgspec
import typer

from ladder.cli.errors import Refusal
from ladder.cli.local_play import JsonOption, printable

app = typer.Typer(add_completion=False)


@app.command()
def logs(
    match: Annotated[
        int, typer.Argument(min=1, max=10**18 - 1, help="Its number: see `ladder matches`.")
    ],
    seat: Annotated[int | None, typer.Option(min=0, help="Only this seat, counted from 0.")] = None,
    as_json: JsonOption = False,
) -> None:
    from ladder.cli.site import current_site, route

    site = current_site()
    site.user()
    played = site.get(route("matches", match))
    if (status := played["status"]) != "finished":
        raise Refusal(printable(f"Match {match} is {status}, and only a finished one has logs."))
    own = site.get(route("matches", match, "logs"))["seats"]
    versions = {each["seat"]: each["version"] for each in played["seats"]}
    seats = [
        each | {"version": versions[each["seat"]]} for each in own if seat in (None, each["seat"])
    ]
    if not seats:
        yours = ", ".join(str(each["seat"]) for each in own)
        raise Refusal(f"Seat {seat} of match {match} is not among yours: {yours}.")
    if as_json:
        typer.echo(msgspec.json.encode({"match": match, "seats": seats}))
    else:
        typer.echo("\n\n".join(printable(_in_words(each)) for each in seats))


def _in_words(seat: dict[str, Any]) -> str:
    times = {"time_ms": "on its clock", "cpu_ms": "of CPU", "wall_ms": "in all"}
    used = [f"{seat[key] / 1000:.2f} s {what}" for key, what in times.items() if seat.get(key)]
    if seat.get("peak_memory_mb"):
        used.append(f"{seat['peak_memory_mb']} MB at its peak")
    lines = [", ".join([f"Seat {seat['seat']}: {seat['bot']} v{seat['version']}", *used])]
    if seat["fault"]:
        lines.append(f"It forfeited: {seat['fault']}. {seat['fault_detail']}")
    if seat["log"]:
        lines += ["Its log:", seat["log"]]
    else:
        lines.append("It has no log here. The site keeps what a hosted bot writes to stderr.")
    return "\n".join(lines)
