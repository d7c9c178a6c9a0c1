"""The end of a season: the typhoon, the warehouses, and preparing the next season."""

from engines.manila.events import SeasonBegan, ShoreFlooded, TyphoonRepelled, TyphoonStruck
from engines.manila.grid import cells_in, spot_of
from engines.manila.landscape import islands_under
from engines.manila.moves import LosePost
from engines.manila.position import Player, Position, Prompt
from engines.manila.rules.gains import gain_coins, score
from engines.records import Move

TYPHOON_POINTS = {1: 2, 2: 10, 3: 20}
POINTS_PER_FLOODED_RIVAL = 3


def sandbags_needed(position: Position, player: Player) -> int:
    for rival in position.seats:
        if "stronger_typhoon" in rival.tiles and rival is not player:
            return position.typhoon_strength + 1
    return position.typhoon_strength


def face_typhoon(position: Position) -> None:
    season, seats = position.season, position.seats
    position.announce(TyphoonStruck(season, position.typhoon_strength))
    needs = {seat: sandbags_needed(position, seats[seat]) for seat in position.seats_in_order()}
    flooded = [seat for seat, need in needs.items() if seats[seat].sandbags < need]
    owed = [Prompt("lose_post", seat) for seat in flooded]
    for seat, need in needs.items():
        player = seats[seat]
        if seat in flooded:
            position.announce(ShoreFlooded(seat, need - player.sandbags))
            continue
        washed_away = (need + 1) // 2
        player.sandbags -= washed_away
        position.announce(TyphoonRepelled(seat, washed_away))
        points = TYPHOON_POINTS[season] + POINTS_PER_FLOODED_RIVAL * len(flooded)
        score(position, seat, points, "typhoon")
        gain_coins(position, seat, season)
        if "typhoon_action" in player.tiles:
            owed.append(Prompt("action", seat, 1, any_action=True))
    position.pending += reversed(owed)


def offer_posts_to_lose(position: Position, prompt: Prompt) -> list[Move]:
    landscape, posts = position.landscape, position.seats[prompt.seat].posts
    lands = [landscape.islands[number] for number in islands_under(landscape, posts)]
    unfinished = sum([land for land in lands if land & position.free])
    return [LosePost(cell) for cell in cells_in(posts & unfinished)]


def lose_post(position: Position, prompt: Prompt, move: LosePost) -> None:
    position.seats[prompt.seat].posts ^= 1 << spot_of(move.cell)


def warehouse_points(position: Position, player: Player) -> int:
    factors = position.components.warehouse_factors
    return sum(count * factors[player.built[plant]] for plant, count in player.columns.items())


def score_warehouses(position: Position) -> None:
    for seat, player in enumerate(position.seats):
        score(position, seat, warehouse_points(position, player), "warehouses")


def prepare_next_season(position: Position) -> None:
    tile, position.hidden_typhoons = position.hidden_typhoons[0], position.hidden_typhoons[1:]
    position.typhoons += (tile,)
    discarded = position.slots.pop(0)
    position.slots.append(())
    position.announce(SeasonBegan(position.season + 1, tile, position.typhoon_strength, discarded))
