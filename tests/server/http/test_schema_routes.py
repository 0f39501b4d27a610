"""The served descriptions, held against the real traffic of races and tournaments."""

# ruff: noqa: F811 - fixtures

import asyncio
import copy
import json
import re
from subprocess import PIPE

from deno import find_deno_bin
from jsonschema import Draft202012Validator

from klondike_engine.protocol.codec import by_tag
from klondike_engine.protocol.requests import Request
from klondike_engine.protocol.updates import Update
from klondike_server.admin import issue_admin_key
from klondike_server.http.schemas import parts_of
from tests.server.clubs.test_roster import Club
from tests.server.webhooks.test_delivery import receiver, site  # noqa: F401 - fixtures
from tests.support.community import CLASSIC_WIN, deal_always, queued, rated_win
from tests.support.events import Event
from tests.support.processes import ROOT
from tests.support.routes import ask
from tests.support.wire import Wire, begin, seated, started

SCHEMAS = ("request", "update", "replay")
GREEDY_WINS = "pysol:28"


def closed(named):
    """Schemas that allow only what they name, so that a field or a value left out is noticed."""
    named = copy.deepcopy(named)
    for schema in named.values():
        schema["additionalProperties"] = False
        for part in parts_of(schema):
            if "examples" in part:
                part["enum"] = part["examples"]
    return named


def unlike(messages):
    """One of each lot that differ only in their digits: validating is slow."""
    return {re.sub(r"\d+", "0", json.dumps(message)): message for message in messages}.values()


def check_messages(document, messages):
    """Every type in the document is among these messages, and each fits its schema."""
    named = closed(document["$defs"])
    offered = (choice["$ref"] for choice in document["anyOf"] if "$ref" in choice)
    references = {named[r.split("/")[-1]]["properties"]["type"]["const"]: r for r in offered}
    assert {message["type"] for message in messages} == references.keys()
    for kind, reference in references.items():
        validator = Draft202012Validator({"$ref": reference, "$defs": named})
        for message in unlike(message for message in messages if message["type"] == kind):
            validator.validate(message)


def check_exchanges(document, responses):
    """Every operation succeeded at least once, and everything sent and answered is as described."""
    components = {"schemas": closed(document["components"]["schemas"])}
    paths = sorted(document["paths"], key=lambda path: path.count("{"))
    untried = {(method, path) for path in paths for method in document["paths"][path]}

    def validate(value, content):
        Draft202012Validator({**content["schema"], "components": components}).validate(value)

    for response in responses:
        request, method = response.request, response.request.method.lower()
        path = next(p for p in paths if re.fullmatch(re.sub("{.+?}", "[^/]+", p), request.url.path))
        operation = document["paths"][path][method]
        answer = document["components"]["responses"]["Error"]
        if response.is_success:
            untried.discard((method, path))
            answer = operation["responses"][str(response.status_code)]
            assert set(request.url.params) <= {each["name"] for each in operation["parameters"]}
            body = operation.get("requestBody", {})
            assert request.content or not body.get("required"), path
            if request.content and "application/octet-stream" not in body["content"]:
                validate(json.loads(request.content), body["content"]["application/json"])
        assert bool(response.content) == ("content" in answer), path
        if response.content:
            media_type = response.headers["content-type"].partition(";")[0]
            value = response.json() if "/json" in media_type else response.text
            validate(value, answer["content"][media_type])
    assert not untried


def caller(site):
    async def call(method, path, who=None, **options):
        response = (await site.call(method, f"/api{path}", who, **options)).raise_for_status()
        return response.json() if "json" in response.headers.get("content-type", "") else None

    return call


async def a_race_with_an_audience(site, call):
    link, (north, south) = await seated(site, site, seats=3, spectators="open")
    race, host = link["id"], north.guest
    await north.send("add_bot", race=race, level="easy")
    players = (await north.until("race", where=lambda r: len(r["players"]) == 3))["players"]
    await north.send("remove", race=race, player=players[2]["id"])
    await call("POST", f"/races/{race}/caster", host, json={"delay": 5})
    await call("DELETE", f"/races/{race}/caster", host)
    spectator = await site.watch(race, boards=[north.player])
    await south.send("ready", race=race)
    await south.settle()
    await north.send("ready", race=race)
    await north.send("start", race=race)
    for wire in north, south, spectator:
        await wire.until("board")
    await call("GET", "/races")
    await call("GET", f"/races/{race}", params={"board": north.player, "live": False})
    assert await south.refusal("move", race=race, seq=1, move="?") == "malformed_move"
    assert await south.refusal("cancel", race=race) == "not_host"
    await south.send("react", race=race, reaction="wow")
    await north.play(race, CLASSIC_WIN)
    await spectator.until("played")
    await south.send("stop", race=race)
    await spectator.until("result")
    await south.send("claim", race=race)
    await spectator.send("unwatch", race=race)
    await (await site.watch(race)).until("graph")
    await north.send("rematch", race=race)
    rematch = await north.until("race", where=lambda update: update["race"] != race)
    await north.send("leave", race=rematch["race"])
    for path in "", "/qr.svg", "/replay", f"/review?player={north.player}":
        (await site.http.get(f"/api/races/{race}{path}")).raise_for_status()
    for path in f"/series/{race}", f"/players/{north.player}/race", "/results", "/replays":
        await call("GET", path)
    await call("GET", "/replays.jsonl", params={"limit": 1})
    for path in "splits", "analysis":
        await call("GET", f"/races/{race}/{path}", params={"player": north.player})
    retry = {"player": north.player, "move": len(CLASSIC_WIN), "moves": CLASSIC_WIN[-1:]}
    await call("POST", f"/races/{race}/analysis/tries", json=retry)
    await call("GET", "/players/me/drill", south.guest)
    await call("POST", f"/races/{race}/practice", host, json={"moves": 3})
    ghost = await call("POST", f"/races/{race}/ghost", host)
    await call("POST", f"/ghosts/{ghost['id']}/races", south.guest)
    await call("GET", f"/ghosts/{ghost['id']}", south.guest)
    return race


async def a_player_s_day(site, call):
    me, rival = await site.guest("East"), await site.guest("West")
    won = (await rated_win(site, me, rival))["race"]
    await call("POST", f"/players/{me['id']}/reports", rival, json={"reason": "name", "race": won})
    for method, rest in ("POST", f"/{me['id']}"), ("GET", ""), ("DELETE", f"/{me['id']}"):
        await call(method, f"/players/me/blocks{rest}", rival)
    waiting = await queued(site, await site.guest())
    await waiting.until("offer")
    await waiting.send("unqueue")
    race, alone = await started(site)
    await alone.send("hint", race=race)
    await alone.until("hint")
    operator = {"token": await issue_admin_key(site.app.store, replacing=False)}
    await call("POST", "/admin/acts", operator, json={"act": "ban", "player": rival["id"]})
    case = f"/players/{me['id']}"
    judging = "/queue", "/bans", "/log", case, f"{case}/races/{won}"
    for path in "", "/lists/running", f"/links/{race}", *judging:
        await call("GET", f"/admin{path}", operator)
    await call("POST", "/admin/acts", operator, json={"act": "notice", "text": "Back soon."})
    await alone.until("notice")
    await call("POST", "/daily/races", me)
    await call("PATCH", "/players/me", me, json={"name": "Far East"})
    await call("POST", "/players/me/device-link", me)
    for path in "/sign-in/preview", "/sign-in":
        await call("POST", path, json=await call("POST", "/players/me/recovery-key", me))
    await call("POST", "/waiting", me)
    for path in "me", "me/data", me["id"], f"{me['id']}/history":
        await call("GET", f"/players/{path}", me)
    for path in (
        "/daily",
        "/options",
        "/leaderboards/ratings/classic",
        "/leaderboards/times/classic",
    ):
        await call("GET", path, me)
    await call("DELETE", "/players/me", await call("POST", "/players/me/sign-out-others", me))
    (await site.http.get("/healthz")).raise_for_status()


async def webhooks(call, path, organiser, receiver):
    hook = await call("POST", f"{path}/webhooks", organiser, json={"url": receiver.url})
    await call("POST", f"{path}/webhooks/{hook['id']}/test", organiser)
    await call("GET", f"{path}/webhooks", organiser)
    await call("DELETE", f"{path}/webhooks/{hook['id']}", organiser)


async def a_club(site, call, receiver):
    club, helper = await Club.create(site, "North"), await site.guest()
    path, secretary, member = f"/clubs/{club.id}", club.secretary, club.links[0]
    player, key = await club.claimed(member), await club.key("invitation")
    await call("POST", f"{path}/invitation", json={"key": key})
    await call("POST", f"{path}/members", json={"invitation": key, "name": "South"})
    await call(
        "POST", f"{path}/organisers", helper, json={"key": await club.key("invite_organiser")}
    )
    await call("POST", f"{path}/seasons", helper, json={"first": "2051-01-05T19:30", "zone": "UTC"})
    await call("PATCH", f"{path}/seasons/1", helper, json={"name": "Winter"})
    await call("PATCH", f"{path}/seasons/1/dates/2", helper, json={"skipped": True})
    await call("POST", f"{path}/calendar-link", member)
    await call("GET", "/clubs", player)
    tables = ("standings", "teams", "head-to-head")
    files = [f"/{table}.{kind}" for table in tables for kind in ("csv", "json")]
    seasons = [f"/seasons/1{rest}" for rest in ("", f"/members/{member['member']}", *files)]
    for rest in "", "/events", "/calendar.ics", "/seasons", *seasons:
        await call("GET", path + rest, member)
    await webhooks(call, path, secretary, receiver)
    await call("DELETE", f"{path}/seasons/1", helper)
    await call("DELETE", f"{path}/members/me", member)
    await call("DELETE", path, secretary)

    sent = await call("POST", "/challenges", player, json={"player": helper["id"]})
    await call("GET", "/challenges", helper)
    later = await call("POST", f"/challenges/{sent['id']}/reply", helper, json={"reply": "later"})
    await call("POST", f"/races/{later['race']}/attempt", helper)
    await call("DELETE", f"/challenges/{sent['id']}", player)


async def a_tournament(site, call, receiver):
    await call("POST", "/tournament-plans", json={"players": 12, "seconds": 7200})
    await call("POST", "/entrant-lists", content=b"Name,Seed,Rating\nNorth,1,1500\n")
    await call("POST", "/entrant-lists/preview", content=b"Name,Coming?\nNorth,Yes\nSouth,No\n")
    event = await Event.create(site, "ABC", format="single", public=True)
    path = f"/tournaments/{event.id}"
    entrant = await call("POST", f"{path}/entrants", await site.guest(), json={"name": "D"})
    await call("POST", "/qr", json={"url": entrant["url"]})
    await call("POST", f"{path}/bot", entrant)
    await call("POST", f"{path}/check-in", entrant)
    await call("POST", f"{path}/withdraw", entrant)
    await call("GET", f"{path}/desk", {"token": event.key})
    await call("POST", f"{path}/creator", event.creator, json={"key": event.key})
    await call("POST", f"{path}/desk-link", event.creator)
    await call("POST", f"{path}/clones", event.creator)
    await webhooks(call, path, {"token": event.key}, receiver)
    await event.act("start")
    race = (await event.begin("BC"))["race"]
    await event.wires["B"].play(race, CLASSIC_WIN)
    await event.award("A", "B")
    await event.places()
    await call("GET", "/tournaments")
    await call("GET", f"{path}/flags", {"token": event.key})
    await event.follower.send("unfollow", tournament=event.id)
    files = (f"/{table}.{kind}" for table in ("standings", "matches") for kind in ("csv", "json"))
    for rest in "", "/qr.svg", "/calendar.ics", *files:
        await call("GET", path + rest)


async def test_real_traffic_of_every_kind_is_as_the_served_documents_describe(
    site, receiver, monkeypatch
):
    monkeypatch.setattr("klondike_server.websocket.queue_session.OFFER_SECONDS", 0)
    responses, requests, wires, send = [], [], set(), Wire.send

    async def keep(response):
        await response.aread()
        responses.append(response)

    async def send_and_keep(wire, type, **fields):
        wires.add(wire)
        requests.append({"type": type, **fields})
        await send(wire, type, **fields)

    monkeypatch.setattr(Wire, "send", send_and_keep)
    site.http.event_hooks["response"].append(keep)
    deal_always(site)
    call = caller(site)
    race = await a_race_with_an_audience(site, call)
    await a_player_s_day(site, call)
    await a_tournament(site, call, receiver)
    await a_club(site, call, receiver)
    monkeypatch.setattr("klondike_server.websocket.drain.HELD_UP_SECONDS", 0)
    await (await site.connect()).until("held_up")
    assert (await site.http.get("/api/races/nowhere")).status_code == 404
    assert (await site.http.get("/api/races?limit=0")).status_code == 400

    request, update, replay = [await call("GET", f"/schemas/{name}.json") for name in SCHEMAS]
    document, record = (
        await call("GET", "/openapi.json"),
        await call("GET", f"/races/{race}/replay"),
    )
    check_messages(request, requests)
    check_messages(update, [message for wire in wires for message in wire.heard])
    Draft202012Validator(replay | {"$defs": closed(replay["$defs"])}).validate(record)
    check_exchanges(document, responses)


async def test_a_route_asks_for_a_key_exactly_when_the_document_says_so(site):
    document = await site.get("/api/openapi.json")
    bodies = {"acts": {"act": "start"}, "me": {"name": "North"}}
    bodies["webhooks"] = {"url": "x"}
    # Those that exist and are not private, or the request would get no further.
    club, event = await Club.create(site), await Event.create(site)
    await club.act("settings", public=True)
    names = {"club": club.id, "tournament": event.id}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            body = bodies.get(path.split("/")[-1]) if "requestBody" in operation else None
            body = {"act": "notice", "text": None} if path == "/api/admin/acts" else body
            body = {"act": "links"} if path == "/api/clubs/{club}/acts" else body
            response = await ask(site, f"{method} {path}", names, {}, json=body)
            needed = bool(operation["security"]) and {} not in operation["security"]
            assert (response.status_code == 401) == needed, (method, path)
            assert operation["summary"]
            in_path = [each["name"] for each in operation["parameters"] if each["in"] == "path"]
            assert sorted(in_path) == sorted(re.findall("{(.+?)}", path))


async def test_the_schemas_are_valid_and_say_what_each_message_is(site):
    for name, union in ("request", Request), ("update", Update):
        document = await site.get(f"/api/schemas/{name}.json")
        Draft202012Validator.check_schema(document)
        for kind in by_tag(union).values():
            assert document["$defs"][kind.__name__]["description"]
    assert "turned up" in document["$defs"]["Ack"]["properties"]["shown"]["description"]


async def test_the_schemas_leave_room_for_later_updates_and_are_exact_about_requests(site):
    request, update, replay = [await site.get(f"/api/schemas/{name}.json") for name in SCHEMAS]
    assert '"enum"' not in json.dumps([update["$defs"], replay])
    race, north = await started(site)
    later = copy.deepcopy(north.race) | {"phase": "paused", "weather": "fine"}
    later["settings"]["rules"] |= {"scoring": "timed", "jokers": 2}
    updates, requests = Draft202012Validator(update), Draft202012Validator(request)
    assert updates.is_valid(later)
    assert updates.is_valid({"type": "fireworks"})
    assert not updates.is_valid(later | {"phase": 3})
    assert requests.is_valid({"type": "react", "race": race, "reaction": "wow"})
    assert not requests.is_valid({"type": "react", "race": race, "reaction": "boo"})


async def run_example(link):
    command = [find_deno_bin(), "run", "--allow-net", ROOT / "examples" / "race.mjs", link]
    example = await asyncio.create_subprocess_exec(*command, stdout=PIPE, stderr=PIPE)
    out, err = await example.communicate()
    assert example.returncode == 0, err.decode()
    return out.decode()


async def test_the_javascript_example_wins_a_race_that_it_joins_by_its_link(site):
    link, [rival] = await seated(site, seats=2, deal=GREEDY_WINS, finish_window=0)
    output, _ = await asyncio.gather(run_example(link["url"]), begin(link["id"], [rival]))
    assert output.splitlines() == [
        "1. JavaScript: won, with 52 cards home",
        "2. North: cut_off, with 0 cards home",
    ]


async def test_the_javascript_example_finishes_a_race_against_a_house_bot(site):
    deal_always(site)
    output = await run_example(site.url)
    assert re.search(r"(?m)^\d\. JavaScript: (won|stopped), with [1-9]\d* cards home$", output)
