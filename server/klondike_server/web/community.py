"""The HTTP routes of identity, profiles, leaderboards, the daily deal, ghosts and the operator."""

from typing import Any

from litestar import Request, Response, delete, get, post
from litestar.params import FromPath, FromQuery, JSONBody

from klondike_engine.protocol import community as bodies
from klondike_engine.protocol.bodies import NewPlayer, Page, RaceLink
from klondike_server.community.identity import DEVICE_LINK_SECONDS
from klondike_server.web.answers import new_race
from klondike_server.web.calls import HEAVY
from klondike_server.web.parameters import (
    EVEN_BANNED,
    NEEDS_ADMIN_KEY,
    NEEDS_TOKEN,
    Asker,
    Limit,
    Me,
    TheCall,
    TheService,
    bearer,
)


@post("/api/players/me/recovery-key", summary="Make a recovery key", security=NEEDS_TOKEN)
async def recovery_key(service: TheService, me: Me) -> bodies.Key:
    return bodies.Key(await service.identity.new_recovery_key(me))


@post("/api/players/me/device-link", summary="A link for another device", security=NEEDS_TOKEN)
async def device_link(service: TheService, me: Me) -> bodies.DeviceLink:
    key = await service.identity.new_device_key(me)
    return bodies.DeviceLink(f"{service.address.url}/signin#{key}", DEVICE_LINK_SECONDS)


@post("/api/sign-in", summary="Trade a recovery key or a device link for a token", status_code=200)
async def sign_in(service: TheService, call: TheCall, data: JSONBody[bodies.Key]) -> NewPlayer:
    service.limiter.check("links", call.caller)
    player, token = await service.identity.sign_in(data.key)
    service.limiter.charge("links", call.caller)
    return NewPlayer(player, (await service.players.profile(player)).name, token)


@post(
    "/api/players/me/sign-out-others",
    summary="Replace every token with one new one",
    status_code=200,
    security=NEEDS_TOKEN,
)
async def sign_out_others(service: TheService, call: TheCall, me: Me) -> NewPlayer:
    call.spend("links")
    token = await service.identity.sign_out_others(me)
    return NewPlayer(me, (await service.players.profile(me)).name, token)


@get(
    "/api/players/me/data",
    summary="Download everything kept about you",
    security=NEEDS_TOKEN,
    opt=HEAVY | EVEN_BANNED,
)
async def my_data(service: TheService, me: Me) -> Response[bodies.MyData]:
    headers = {"Content-Disposition": 'attachment; filename="klondike-race.json"'}
    return Response(await service.pages.my_data(me), headers=headers)


@delete("/api/players/me", summary="Delete your player", security=NEEDS_TOKEN, opt=EVEN_BANNED)
async def delete_me(service: TheService, me: Me) -> None:
    await service.identity.delete(me)


@get("/api/players/{player:str}", summary="A player's profile")
async def profile(service: TheService, asker: Asker, player: FromPath[str]) -> bodies.PlayerPage:
    return await service.pages.profile(player, asker)


@get("/api/players/{player:str}/history", summary="A player's races, newest first")
async def history(
    service: TheService,
    asker: Asker,
    player: FromPath[str],
    limit: Limit = 20,
    after: FromQuery[str | None] = None,
) -> Page[bodies.HistoryRow]:
    return await service.pages.history(player, asker, limit, after)


@get("/api/leaderboards/{board:str}/{preset:str}", summary="The best ratings, or times")
async def leaderboard(
    service: TheService,
    board: FromPath[str],
    preset: FromPath[str],
    limit: Limit = 50,
    after: FromQuery[str | None] = None,
) -> Page[bodies.LeaderRow]:
    return await service.pages.leaderboard(board, preset, limit, after)


@get("/api/daily", summary="A day's standings, and your streak")
async def daily(
    service: TheService, asker: Asker, day: FromQuery[str | None] = None
) -> bodies.Daily:
    return await service.pages.daily(day, asker)


@post("/api/daily/races", summary="Play today's deal", security=NEEDS_TOKEN)
async def play_daily(service: TheService, call: TheCall, me: Me) -> RaceLink:
    return await new_race(call, lambda: service.daily.attempt(me))


@post("/api/races/{race:str}/ghost", summary="Share your game as a ghost", security=NEEDS_TOKEN)
async def share_ghost(
    service: TheService, call: TheCall, me: Me, race: FromPath[str]
) -> bodies.GhostLink:
    ghost = await service.ghosts.share(me, race)
    call.learn(ghost)
    return bodies.GhostLink(ghost, service.address.ghost_url(ghost))


@get("/api/ghosts/{ghost:str}", summary="A ghost, and the races against it")
async def show_ghost(service: TheService, asker: Asker, ghost: FromPath[str]) -> bodies.Ghost:
    return await service.pages.ghost(ghost, asker)


@post("/api/ghosts/{ghost:str}/races", summary="Race a ghost", security=NEEDS_TOKEN)
async def race_ghost(service: TheService, call: TheCall, me: Me, ghost: FromPath[str]) -> RaceLink:
    return await new_race(call, lambda: service.ghosts.challenge(me, ghost))


@get("/api/admin", summary="Check the admin key", status_code=204, security=NEEDS_ADMIN_KEY)
async def check_admin(request: Request[Any, Any, Any], service: TheService) -> None:
    await service.operator.check(bearer(request))


@post("/api/admin/acts", summary="Act as the operator", status_code=204, security=NEEDS_ADMIN_KEY)
async def operate(
    request: Request[Any, Any, Any], service: TheService, data: JSONBody[bodies.OperatorAct]
) -> None:
    await service.operator.check(bearer(request))
    await service.operator.perform(data)


ROUTES = [
    recovery_key,
    device_link,
    sign_in,
    sign_out_others,
    my_data,
    delete_me,
    profile,
    history,
    leaderboard,
    daily,
    play_daily,
    share_ghost,
    show_ghost,
    race_ghost,
    check_admin,
    operate,
]
