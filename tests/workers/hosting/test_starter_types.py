"""The generated types, compiled and read in each language. The game is Manila, made awkward."""

import shutil
import subprocess
from typing import Literal

import msgspec
import pytest
from msgspec import UNSET, Struct, UnsetType

from engines import get_game
from engines.messages import Decide
from engines.records import Event, Move
from engines.simulator import Simulator
from ladder import starters
from ladder.starters.shapes import Simulated, named_shapes
from tests.engines.test_simulator import ask
from tests.workers.hosting.bots import (
    PATIENCE,
    build,
    require_language,
    start_message,
    write_files,
)
from workers.hosting.languages import hosted_as

MANILA = get_game("manila")


class Start(Move, frozen=True):
    """It has a message's name, and this ends a comment */ or goes on \\u \\"""

    match: int


class String(Event, frozen=True):
    pass


class Tree(Struct):
    twigs: list["Tree"]
    parent: "Tree | None" = None


class Terse(Struct, omit_defaults=True):
    lives: int = 3
    spent: int = 3
    motto: str = '"on"'
    spare: int | None = 0
    taken: int | None = 5
    coins: int = 0


class Odd(Struct, rename={"klass": "class", "second": "2nd-best"}):
    klass: Literal["low", "high"]
    second: float
    flags: list[bool]
    piles: dict[str, list[int | None]]
    pending: Start | String | None
    mixed: tuple[int, str]
    tree: Tree
    terse: Terse
    wait: int | UnsetType = UNSET


class View(MANILA.view_type):
    odd: Odd


class OddGame(type(MANILA)):
    view_type = View
    move_types = (*MANILA.move_types, Start)
    event_types = (*MANILA.event_types, String)


ODD_GAME = OddGame(MANILA.components)
ODD = {
    "class": "später",
    "2nd-best": 2.5,
    "flags": [False, True],
    "piles": {"a": [None, 7]},
    "pending": {"type": "start", "match": 4},
    "mixed": [1, "x"],
    "tree": {"twigs": [{"twigs": []}]},
    "terse": Terse(spent=0, taken=None),
}
FROM_LATER_RULES = {"type": "teleport", "match": [{"to": "moon"}]}
DECIDE = Decide(
    id=1,
    view={"seat": 0, "turn": 3, "odd": ODD, "weather": {"type": [1]}},
    events=[FROM_LATER_RULES, {"type": "played", "seat": 1, "move": {"type": "start", "match": 9}}],
    moves=[FROM_LATER_RULES, {"type": "start", "match": 1, "new": None}],
    time_left_ms=1000,
)

_SCRIPT = """
  const { odd } = turn.view, played = turn.events[1], own = turn.moves[1];
  if (played.type !== "played" || played.move.type !== "start" || own.type !== "start") return 0;
  if (odd.pending?.type !== "start" || odd.piles.a[0] !== null || "wait" in odd) return 0;
  if ("lives" in odd.terse) return 0;
  console.error(odd.class, odd["2nd-best"], odd.flags[1], odd.piles.a[1], odd.pending.match,
    played.move.match, turn.moves[0].type, start.components.track.paths.length);
  return own.match;
"""
# Each tells what it read in its log, and plays the move whose index the known move holds.
PROBES = {
    "typescript": f'import {{ play }} from "./protocol";\nplay((start, turn) => {{{_SCRIPT}}});',
    "javascript": f'require("./protocol").play((start, turn) => {{{_SCRIPT}}});',
    "cpp": """#include "protocol.hpp"
int main() { play([](const Start& start, const Decide& turn) {
  const Odd& odd = turn.view.odd;
  if (odd.wait || odd.piles.at("a")[0] || turn.moves[0].as_start_move()) return 0L;
  const Terse& t = odd.terse;
  if (t.lives != 3 || t.spent || t.motto != R"("on")" || t.spare != 0 || t.taken) return 0L;
  std::cerr << odd.class_ << " " << odd.n_2_nd_best << " " << std::boolalpha << odd.flags[1] << " "
    << *odd.piles.at("a")[1] << " " << odd.pending->as_start_move()->match << " "
    << turn.events[1].as_played()->move.as_start_move()->match << " " << turn.moves[0].type << " "
    << start.components.track.paths.size() << std::endl;
  return turn.moves[1].as_start_move()->match;
}); }""",
    "java": """public class Bot { public static void main(String[] a) {
Protocol.play((start, turn) -> {
  Game.Odd odd = turn.view().odd();
  if (odd.wait_() != null || odd.piles().get("a").get(0) != null) return 0;
  if (!odd.terse().equals(new Game.Terse(3, 0, "\\"on\\"", 0, null, 0))) return 0;
  System.err.println(odd.class_() + " " + odd.n2NdBest() + " " + odd.flags().get(1) + " "
    + odd.piles().get("a").get(1) + " " + ((Game.StartMove) odd.pending()).match() + " "
    + ((Game.StartMove) ((Game.Played) turn.events().get(1)).move()).match() + " "
    + turn.moves().get(0).type() + " " + start.components().track().paths().size());
  return turn.moves().get(1) instanceof Game.StartMove own ? own.match() : 0;
}); } }""",
    "rust": """mod game; mod json; mod protocol; use game::*;
fn main() { protocol::play(|start, turn| {
  let odd = &turn.view.odd;
  let (Some(Pending::StartMove(pending)), None, None) = (&odd.pending, odd.wait, odd.piles["a"][0])
    else { return 0 };
  let motto = r#""on""#.to_owned();
  if odd.terse != (Terse { lives: 3, spent: 0, motto, spare: Some(0), taken: None, coins: 0 }) {
    return 0
  }
  let Event::Played(Played { move_: Move::StartMove(played), .. }) = &turn.events[1]
    else { return 0 };
  eprintln!("{} {} {} {} {} {} {} {}", odd.class, odd.n_2_nd_best, odd.flags[1],
    odd.piles["a"][1].unwrap(), pending.match_, played.match_, turn.moves[0].kind(),
    start.components.track.paths.len());
  if let Move::StartMove(own) = &turn.moves[1] { own.match_ as usize } else { 0 }
}) }""",
    "go": """package main
import ("fmt"; "os")
func main() { play(func(start *Start, turn *Decide) int {
  odd := turn.View.Odd
  if odd.Wait != nil || odd.Piles["a"][0] != nil || turn.Moves[0].StartMove != nil { return 0 }
  t := odd.Terse
  if t.Lives != 3 || t.Spent != 0 || t.Motto != `"on"` || *t.Spare != 0 || t.Taken != nil {
    return 0
  }
  fmt.Fprintln(os.Stderr, odd.Class, odd.N2NdBest, odd.Flags[1], *odd.Piles["a"][1],
    odd.Pending.StartMove.Match, turn.Events[1].Played.Move.StartMove.Match, turn.Moves[0].Type,
    len(start.Components.Track.Paths))
  return turn.Moves[1].StartMove.Match
}) }""",
}
# Optimising would only slow the test. An editor may well assume C++17.
QUICKLY = {
    "cpp": 'build = "g++ -std=c++17 -Wall -Wextra -Werror -o bot.bin bot.cpp"\nrun = "./bot.bin"',
    "rust": 'build = "rustc --edition=2021 -Dwarnings -o bot.bin main.rs"\nrun = "./bot.bin"',
}


def probe(language, folder):
    starter = starters.STARTERS[language]
    files = starters.files("probe", MANILA.id, starter)
    files[starter.types] = starters.types_source(starter, ODD_GAME)
    files[starter.entry] = PROBES[language]
    files["bot.toml"] += QUICKLY.get(language, "").encode()
    return write_files(folder, files)


@pytest.mark.parametrize("language", PROBES)
def test_a_bot_reads_typed_fields_and_skips_what_it_does_not_know(host, tmp_path, language):
    require_language(hosted_as(language).id)
    seat = host.seat(build(host, probe(language, tmp_path / "bot")))
    try:
        seat.start(msgspec.structs.replace(start_message(), components=MANILA.components), PATIENCE)
        assert seat.decide(DECIDE, PATIENCE).move_index == 1
    finally:
        seat.close()
    assert seat.log().splitlines()[-1] == "später 2.5 true 7 4 9 teleport 5"


def test_the_checker_that_editors_use_passes_the_starters_and_finds_a_wrong_field(tmp_path):
    if not shutil.which("tsc"):
        pytest.skip("tsc is not installed")
    for language in ("typescript", "javascript"):
        probe(language, tmp_path / language / "probe")
        for template in starters.TEMPLATES:
            files = starters.files("bot", "manifest", starters.STARTERS[language], template)
            write_files(tmp_path / language / template, files)
    # One run for all. It takes one copy of Node's declarations.
    for template in starters.TEMPLATES:
        (tmp_path / "typescript" / template / "node.d.ts").unlink()
    (tmp_path / "typescript/probe/tsconfig.json").rename(tmp_path / "tsconfig.json")
    wrong = 'import type { View } from "./game";\nexport const of = (view: View) => view.seson;'
    write_files(tmp_path, {"typescript/probe/wrong.ts": wrong})
    # Not a library's own declarations, which would take most of the time.
    command = ["tsc", "--skipDefaultLibCheck", "--allowJs"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    (error,) = said.splitlines()
    assert "wrong.ts" in error and "Did you mean 'season'?" in error


def test_typescript_says_which_fields_are_left_out_at_their_default():
    source = starters.types_source(starters.STARTERS["typescript"], ODD_GAME)
    assert "  /** If absent, it is 3. */\n  lives?: number;" in source
    assert "  /** If absent, it is 0. */\n  boost_left?: number;" in source
    assert "  bank_ms: number;" in source


def test_a_result_has_a_field_for_all_that_the_simulator_gives():
    start = {"op": "start", "game": MANILA.id, "players": 2, "moves": True}
    ops = "observe", "suggest", "playout", "view", "encoding", "wrong"
    others = {"state": 1, "seat": 0, "events": True, "game": MANILA.id}
    results = ask(Simulator(), start, *({"op": op} | others for op in ops))
    assert {key for result in results for key in result} == set(Simulated.__struct_fields__)


def test_a_game_with_one_kind_of_move_still_has_a_choice_of_them():
    schemas = ODD_GAME.schemas() | {"move": msgspec.json.schema(Start)}
    shapes = {shape.name: shape for shape in named_shapes(schemas)}
    assert [kind.tag for kind in shapes["Move"].kinds] == ["start"]


def test_the_python_starter_names_the_games_own_classes():
    source = starters.files("bot", MANILA.id, starters.STARTERS["python"])["bot.py"].decode()
    module = {"__name__": "bot"}
    exec(source, module)
    assert module["View"] is MANILA.view_type
    assert "engines.manila.moves and engines.manila.events." in source
