"""What the holder of the admin key can do."""

import logging
from typing import assert_never

from klondike_engine.protocol import community as acts
from klondike_engine.protocol.codec import pack
from klondike_engine.race import commands
from klondike_engine.race.profile import clean_text
from klondike_engine.race.refusal import Refusal
from klondike_server import keys
from klondike_server.community.identity import Identity
from klondike_server.live.caches import Caches
from klondike_server.live.room import Room
from klondike_server.notices import NoticePosted
from klondike_server.players import Players, hash_of, new_secret
from klondike_server.store import Conflict, Store, Write

MAX_NOTICE = 300

logger = logging.getLogger(__name__)


async def issue_admin_key(store: Store, *, replacing: bool) -> str | None:
    """A new key; None if there is one already and it is not to be replaced."""
    key, key_hash = new_secret()
    holds = {} if replacing else {keys.ADMIN_KEY: b""}
    try:
        await store.commit(Write(holds=holds, records={keys.ADMIN_KEY: key_hash.encode()}))
    except Conflict:
        return None
    return key


class Operator:
    def __init__(
        self, store: Store, players: Players, identity: Identity, rooms: Caches[Room]
    ) -> None:
        self._store = store
        self._players = players
        self._identity = identity
        self._rooms = rooms

    async def check(self, key: str) -> None:
        if await self._store.record(keys.ADMIN_KEY) != hash_of(key).encode():
            raise Refusal(
                "not_operator",
                "That is not the admin key; klondike-server --reset-admin-key makes a new one.",
            )

    async def perform(self, act: acts.OperatorAct) -> None:
        match act:
            case acts.RenamePlayer(player, name):
                await self._players.rename(player, name)
            case acts.Ban(player, banned):
                await self._players.check_exists(player)
                await self._identity.ban(player, banned=banned)
            case acts.Void(race) | acts.EndRace(race):
                async with self._rooms.visit(race) as room:
                    await room.command(
                        commands.void if isinstance(act, acts.Void) else commands.end_now
                    )
            case acts.PostNotice(text):
                notice = clean_text(text, "A notice", MAX_NOTICE) if text else ""
                write = Write(
                    records={keys.NOTICE: notice.encode()},
                    channels=[keys.EVERYONE],
                    notice=pack(NoticePosted(notice or None)),
                )
                await self._store.commit(write)
            case _:
                assert_never(act)
        # Never a name, which must stay erasable.
        subject = getattr(act, "player", None) or getattr(act, "race", "everyone")
        kind = "Unban" if isinstance(act, acts.Ban) and not act.banned else type(act).__name__
        logger.info(
            "The operator acted: %s, on %s.", kind, subject, extra={"event": "operator_act"}
        )
