"""Making a guest last, with no email or password; and ending that."""

import secrets
from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from klondike_engine.community.careers import Career
from klondike_engine.protocol.codec import pack
from klondike_engine.race.refusal import Refusal
from klondike_server import keys
from klondike_server.codes import LETTERS
from klondike_server.community.careers import Careers, add_standings
from klondike_server.notices import AccountChanged
from klondike_server.players import Account, Players, add_token, hash_of, new_secret
from klondike_server.store import Conflict, Store, Write
from klondike_server.stored import unpack

DEVICE_LINK_SECONDS = 600
RECOVERY_GROUPS, RECOVERY_GROUP_LENGTH = 6, 4


class _DeviceLink(Struct, frozen=True, array_like=True):
    player: str
    generation: int
    expires: int


class Identity:
    def __init__(self, store: Store, players: Players, careers: Careers) -> None:
        self._store = store
        self._players = players
        self._careers = careers

    async def new_recovery_key(self, player: str) -> str:
        """About 119 random bits, in letters that can be copied by hand."""
        key = "-".join(
            "".join(secrets.choice(LETTERS) for _ in range(RECOVERY_GROUP_LENGTH))
            for _ in range(RECOVERY_GROUPS)
        )
        key_hash = hash_of(_as_made(key))

        def change(account: Account, write: Write) -> Account:
            _drop_recovery_key(account, write)
            write.records[keys.recovery_key(key_hash)] = player.encode()
            return replace(account, recovery_hash=key_hash)

        await self._change(player, change)
        return key.upper()

    async def new_device_key(self, player: str) -> str:
        key, key_hash = new_secret()
        generation = (await self._players.account(player)).generation
        link = _DeviceLink(player, generation, self._store.now + DEVICE_LINK_SECONDS * 1000)
        await self._store.commit(Write(records={keys.device_link(key_hash): pack(link)}))
        return key

    async def sign_in(self, key: str) -> tuple[str, str]:
        """The player that a recovery key or a device link is for, and a new token."""
        key_hash = hash_of(_as_made(key))
        recovery, device = keys.recovery_key(key_hash), keys.device_link(key_hash)
        recovered, linked = await self._store.records([recovery, device])
        write, player, generation = Write(), None, None
        if recovered is not None:
            player, write.holds[recovery] = recovered.decode(), recovered
        elif linked is not None and (link := unpack(linked, _DeviceLink)).expires > self._store.now:
            player, generation = link.player, link.generation
            write.holds[device], write.records[device] = linked, b""
        if player is not None:
            account = await self._players.account(player)
            if generation in (None, account.generation):
                account.check(account.generation)
                token = add_token(write, player, account.generation)
                with suppress(Conflict):
                    await self._store.commit(write)
                    return player, token
        raise Refusal("bad_key", "That key is wrong, or that link has been used or has expired.")

    async def sign_out_others(self, player: str) -> str:
        """A new token, and from now on the only good one."""
        token = ""

        def change(account: Account, write: Write) -> Account:
            nonlocal token
            token = add_token(write, player, account.generation + 1)
            return replace(account, generation=account.generation + 1)

        await self._change(player, change)
        return token

    async def ban(self, player: str, *, banned: bool) -> None:
        career = await self._careers.load(player)

        def change(account: Account, write: Write) -> Account:
            add_standings(write, player, career, shown=not banned and not account.deleted)
            return replace(account, banned=banned)

        await self._change(player, change)
        for _, entrant in await self._players.entries(player):
            await self._change(entrant, lambda account, _: replace(account, banned=banned))

    async def delete(self, player: str) -> None:
        """Erase the name and the career. Others' results keep an anonymous seat."""
        entries = await self._players.entries(player)
        # The player goes last, so that they can ask again if this is cut short.
        for someone in [*(entrant for _, entrant in entries), player]:
            await self._erase(someone)
            await self._players.announce_name(someone)

    async def _erase(self, player: str) -> None:
        def change(account: Account, write: Write) -> Account:
            _drop_recovery_key(account, write)
            add_standings(write, player, Career(), shown=False)
            write.records |= {keys.profile(player): b"", keys.last_race(player): b""}
            write.erased_logs.append(keys.career_log(player))
            return Account(generation=account.generation + 1, deleted=True)

        await self._change(player, change)

    async def _change(self, player: str, change: Callable[[Account, Write], Account]) -> None:
        key = keys.account(player)
        while True:
            record = await self._store.record(key) or b""
            write = Write(
                holds={key: record}, channels=[keys.EVERYONE], notice=pack(AccountChanged(player))
            )
            write.records[key] = pack(change(Account.of(record), write))
            with suppress(Conflict):
                await self._store.commit(write)
                return


def _as_made(key: str) -> str:
    return "".join(key.lower().replace("-", " ").split())


def _drop_recovery_key(account: Account, write: Write) -> None:
    if account.recovery_hash is not None:
        write.records[keys.recovery_key(account.recovery_hash)] = b""
