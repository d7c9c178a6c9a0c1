"""Where each seat's points came from."""

from engines.contract import Points
from engines.manhattan_project.position import Nation, Position


def by_cause(state: Position) -> Points:
    by_seat = [_of_nation(state, nation) for nation in state.nations]
    return {cause: [points[cause] for points in by_seat] for cause in by_seat[0]}


def _of_nation(state: Position, nation: Nation) -> dict[str, int]:
    catalogue, site, tested = state.catalogue, state.progress.site, nation.tested_bomb is not None
    # A forfeit can stop the match while a bomb is revealed and not yet paid for.
    bombs = [catalogue.bombs[bomb] for bomb in nation.bombs if not (site and site.id == bomb)]
    return {
        "Uranium bombs": sum(bomb.points for bomb in bombs if bomb.fuel == "uranium"),
        "Plutonium bombs": sum(bomb.points for bomb in bombs if bomb.fuel == "plutonium"),
        "Plutonium bombs' gain from a test": sum(b.worth(tested) - b.points for b in bombs),
        "Implosion test counter": nation.test_counter,
        "Bombs loaded": catalogue.components.loaded_points * len(nation.loaded),
    }
