"""Guests: a name, and a token of which only the hash is kept."""

import secrets
from collections.abc import Sequence
from hashlib import sha256

from msgspec.structs import replace

from klondike_engine.protocol.codec import pack
from klondike_engine.race.profile import Profile, clean_name
from klondike_engine.race.refusal import Refusal
from klondike_server import keys
from klondike_server.notices import Renamed
from klondike_server.store import Store, Write
from klondike_server.stored import unpack

MAX_SEATS_LISTED = 50


def new_secret() -> tuple[str, str]:
    """A secret and its hash."""
    secret = secrets.token_hex(24)
    return secret, hash_of(secret)


def hash_of(secret: str) -> str:
    # A secret of 192 random bits cannot be guessed, so a slow or salted hash would add nothing.
    return sha256(secret.encode()).hexdigest()


def new_player_id() -> str:
    return secrets.token_hex(8)


def add_token(write: Write, player: str) -> str:
    """Another token for a player, which is good once the write is stored."""
    token, token_hash = new_secret()
    write.records[keys.token(token_hash)] = player.encode()
    return token


class Players:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def create(self, name: str, *, bot: bool = False) -> tuple[str, Profile, str]:
        """A new player's id, profile and token."""
        player, profile = new_player_id(), Profile(clean_name(name), bot)
        write = Write(unique=[keys.profile(player)], records={keys.profile(player): pack(profile)})
        token = add_token(write, player)
        await self._store.commit(write)
        return player, profile, token

    async def authenticate(self, token: str) -> str:
        player = await self._store.record(keys.token(hash_of(token)))
        if player is None:
            raise Refusal("bad_token", "This server does not know that token; create a new player.")
        return player.decode()

    async def profiles(self, players: Sequence[str]) -> list[Profile]:
        found = await self._store.records([keys.profile(player) for player in players])
        return [unpack(record, Profile) if record else Profile("Anonymous") for record in found]

    async def profile(self, player: str) -> Profile:
        return (await self.profiles([player]))[0]

    async def rename(self, player: str, name: str) -> Profile:
        profile = replace(await self.profile(player), name=clean_name(name))
        if profile.tournament is not None:
            raise Refusal("in_tournament", "An entrant is renamed by the tournament's organiser.")
        await self._store.commit(Write(records={keys.profile(player): pack(profile)}))
        await self.announce_name(player)
        return profile

    async def announce_name(self, player: str) -> None:
        """Tell the player's races in progress that the name has changed."""
        notice = pack(Renamed(player, await self.profile(player)))
        for race in await self.seats(player):
            self._store.announce(race, notice)

    async def seats(self, player: str) -> list[str]:
        return [race for race, _ in await self._store.page(keys.seats(player), MAX_SEATS_LISTED)]
