"""Players: a name, an account, and tokens of which only the hashes are kept."""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from klondike_engine.protocol.codec import pack
from klondike_engine.race.profile import Profile, clean_name
from klondike_engine.race.refusal import Refusal
from klondike_server import keys
from klondike_server.notices import Renamed
from klondike_server.store import Conflict, Store, Write
from klondike_server.stored import unpack

MAX_SEATS_LISTED = 50
ANONYMOUS = Profile("Anonymous")


class Account(Struct, frozen=True, array_like=True):
    """A player has no such record until one of these differs from its default."""

    generation: int = 0
    """Tokens of an earlier one are signed out."""
    recovery_hash: str | None = None
    banned: bool = False
    deleted: bool = False

    @classmethod
    def of(cls, record: bytes | None) -> "Account":
        return unpack(record, cls) if record else cls()

    def check(self, generation: int) -> None:
        """Refuse a token of this generation, unless it is good."""
        if self.deleted:
            raise Refusal("signed_out", "This player has been deleted.")
        if generation < self.generation:
            raise Refusal("signed_out", "This device has been signed out from another.")
        if self.banned:
            raise Refusal("banned", "The server's operator has banned this player.")


def new_secret() -> tuple[str, str]:
    """A secret and its hash."""
    secret = secrets.token_hex(24)
    return secret, hash_of(secret)


def hash_of(secret: str) -> str:
    # A secret of 192 random bits cannot be guessed, so a slow or salted hash would add nothing.
    return sha256(secret.encode()).hexdigest()


def new_player_id() -> str:
    return secrets.token_hex(8)


def add_token(write: Write, player: str, generation: int = 0) -> str:
    """Another token for a player, which is good once the write is stored."""
    token, token_hash = new_secret()
    write.records[keys.token(token_hash)] = pack((player, generation))
    return token


class Players:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def create(self, name: str, *, bot: bool = False) -> tuple[str, Profile, str]:
        """A new player's id, profile and token."""
        player, profile = new_player_id(), Profile(clean_name(name), bot)
        write = Write(records={keys.profile(player): pack(profile)})
        token = add_token(write, player)
        await self._store.commit(write)
        return player, profile, token

    async def holder(self, token: str) -> tuple[str, int]:
        """Whose token it is, and of which generation. Their account says whether it is good."""
        record = await self._store.record(keys.token(hash_of(token)))
        if record is None:
            raise Refusal("bad_token", "This server does not know that token; create a new player.")
        return unpack(record, tuple[str, int])

    async def authenticate(self, token: str) -> str:
        player, generation = await self.holder(token)
        (await self.account(player)).check(generation)
        return player

    async def accounts(self, players: Sequence[str]) -> list[Account]:
        return [Account.of(r) for r in await self._store.records(list(map(keys.account, players)))]

    async def account(self, player: str) -> Account:
        return (await self.accounts([player]))[0]

    async def check_exists(self, player: str) -> bytes:
        """The player's profile as it is stored."""
        record = await self._store.record(keys.profile(player))
        if record is None:
            raise Refusal("unknown_player", "There is no such player.")
        return record

    async def profiles(self, players: Iterable[str]) -> dict[str, Profile]:
        ids = list(players)
        found = await self._store.records([keys.profile(player) for player in ids])
        return {
            player: unpack(record, Profile) if record else ANONYMOUS
            for player, record in zip(ids, found, strict=True)
        }

    async def profile(self, player: str) -> Profile:
        return (await self.profiles([player]))[player]

    async def rename(self, player: str, name: str) -> Profile:
        key = keys.profile(player)
        while True:
            # Only while the old name is there: a deleted player's must not come back.
            record = await self.check_exists(player)
            profile = replace(unpack(record, Profile), name=clean_name(name))
            with suppress(Conflict):
                await self._store.commit(Write(holds={key: record}, records={key: pack(profile)}))
                await self.announce_name(player)
                return profile

    async def announce_name(self, player: str) -> None:
        """Correct every process's caches."""
        notice = pack(Renamed(player, await self.profile(player)))
        await self._store.commit(Write(channels=[keys.EVERYONE], notice=notice))

    async def entries(self, player: str) -> list[tuple[str, str]]:
        """The tournaments they registered for, newest first, each with their entrant's id."""
        found = await self._store.page(keys.entries(player), 10**6)
        return [
            (code, entrant) for code, _, entrant in (entry.partition("/") for entry, _ in found)
        ]

    async def seats(self, player: str) -> list[str]:
        return [race for race, _ in await self._store.page(keys.seats(player), MAX_SEATS_LISTED)]
