"""`ladder submit --dry-run`: the site's validation, played here, with nothing sent."""

import secrets
from pathlib import Path
from typing import Any

import msgspec
import typer

from engines import get_game
from engines.faults import Cause
from engines.messages import Clock, Limits
from ladder.cli import local_play as local
from ladder.cli.errors import Refusal
from ladder.cli.rehearsal import Offer
from ladder.cli.site import Site, route
from workers.hosting.archive import Packed, unchanged
from workers.hosting.errors import BuildFailed
from workers.hosting.sandbox import sandbox_problem


def dry_run(
    site: Site,
    offer: Offer,
    bot: dict[str, Any],
    slug: str | None,
    archive: Path,
    packed: Packed,
    as_json: bool,
) -> None:
    """`bot` need not be registered yet. `slug` is the ladder that it would enter."""
    home = site.get(route("competitions", bot["competition"])) if bot.get("competition") else {}
    if home.get("languages") and not bot["reference"] and packed.language not in home["languages"]:
        only = ", ".join(home["languages"])
        raise Refusal(
            local.printable(
                f"This bot is in {packed.language}, and {home['title']} takes only {only}."
            )
        )
    packed = packed._replace(warnings=[*packed.warnings, *_if_unchanged(site, bot, packed)])
    if problem := sandbox_problem():
        local.tell(f"There is no sandbox here, so files and the network stay in reach. {problem}")
    rehearsal = offer.rehearsal(bot["game"], sandboxed=not problem)
    ladder = site.get(route("ladders", slug)) if slug else {}
    # Outside any ladder or competition, the site goes by the rules of the game's own ladder.
    home = home or {
        "rules_version": (site.find(route("ladders", bot["game"])) or {}).get("rules_version")
    }
    with local.loading(bot["name"]):
        try:
            program = rehearsal.build(archive, packed)
        except BuildFailed as failure:
            cause, log = str(Cause.COULD_NOT_START), f"{failure}\n{failure.log}"
        else:
            local.tell(*program.notes)
            tried = local.Contender(bot["name"], program, rehearsal=rehearsal)
            cause, log = _first_fault(tried, _terms(bot["game"], home, ladder))
    if as_json:
        facts = {"bot": bot["name"], "ladder": slug, "passed": not cause, "sandboxed": not problem}
        files = {"sha256": packed.sha256, "size": packed.size, "language": packed.language}
        reading = {"entry": packed.entry, "built": packed.how, "warnings": packed.warnings}
        typer.echo(msgspec.json.encode(facts | files | reading | {"cause": cause, "log": log}))
    elif cause:
        local.tell(f"ladder: {bot['name']} failed its dry run: {cause}. {log}".rstrip())
    else:
        typer.echo(local.printable(f"{bot['name']} passed its dry run. Nothing was sent."))
    if cause:
        raise typer.Exit(1)


def _if_unchanged(site: Site, bot: dict[str, Any], packed: Packed) -> list[str]:
    versions = site.each(route("bots", bot["name"], "versions")) if "owner" in bot else []
    same = [
        version["number"]
        for version in versions
        if version["sha256"] == packed.sha256 and version["status"] != "removed"
    ]
    return [unchanged(max(same))] if same else []


def _terms(game_id: str, home: dict[str, Any], ladder: dict[str, Any]) -> list[local.Terms]:
    """Those of the validation, and then the ladder's, if they are different."""
    game = get_game(game_id, (ladder or home).get("rules_version"))
    seats, seed, found = game.player_counts[0], secrets.token_hex(4), []
    for given in (home, ladder or home):
        options = msgspec.to_builtins(game.parse_options(given.get("options", {})))
        clock = msgspec.convert(given.get("clock", {}), Clock)
        limits = Limits(given.get("memory_mb", local.DEFAULT_MEMORY))
        found.append(local.Terms(game_id, game.rules_version, seats, options, clock, limits, seed))
    return found[:1] if found[0] == found[1] else found


def _first_fault(tried: local.Contender, each_terms: list[local.Terms]) -> tuple[str, str]:
    """Its cause and its log; both empty if there was none."""
    for terms in each_terms:
        result = terms.play(
            [tried, *[local.Contender("random", None)] * (terms.players - 1)], terms.seed
        )
        if fault := result.faults[0]:
            return str(fault.cause), f"{fault.summary or fault.detail}\n\n{result.logs[0]}".strip()
    return "", ""
