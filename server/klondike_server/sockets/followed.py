"""The races and tournaments that one socket follows, and letting go of them."""

from klondike_engine.race.refusal import Refusal
from klondike_server.expiry.viewers import is_spent
from klondike_server.live.sitting import Sitting
from klondike_server.live.viewer import Viewer
from klondike_server.service import Service
from klondike_server.sockets.link import Link
from klondike_server.tournaments.hall import Hall

MAX_RACES = 64
MAX_TOURNAMENTS = 8


class Followed:
    __slots__ = ("_followed_at", "_link", "_service", "halls", "viewers")

    def __init__(self, service: Service, link: Link) -> None:
        self.viewers: dict[str, Viewer] = {}
        self.halls: dict[str, Hall] = {}
        self._service = service
        self._link = link
        self._followed_at = 0

    def let_go(self) -> None:
        """Called now and then, so that an idle connection keeps no ended race in memory."""
        if self.viewers and self._service.store.now - self._followed_at > self._service.linger_ms:
            self._drop_spent(moving_on=False)

    async def skip_forward(self) -> None:
        for viewer in list(self.viewers.values()):
            await viewer.room.logs.read_names()
            if viewer.behind and not self._link.congested:
                viewer.greet()
        for hall in list(self.halls.values()):
            await hall.read_names()
            if hall.bulletin.followers.get(self._link) and not self._link.congested:
                hall.bulletin.greet(self._link)

    async def forget(self, race: str) -> None:
        viewer = self.viewers.pop(race, None)
        if isinstance(viewer, Sitting):
            await viewer.vacate()
        elif viewer is not None:
            viewer.close()

    def check_room_for(self, race: str) -> None:
        self._followed_at = self._service.store.now
        self._drop_spent(moving_on=True)
        if race in self.viewers or len(self.viewers) < MAX_RACES:
            return
        for old, viewer in self.viewers.items():
            if viewer.closed or viewer.feed.race.over:
                self._drop(old)
                return
        raise Refusal("too_many", f"One connection follows at most {MAX_RACES} races at once.")

    def check_room_for_tournament(self, tournament: str) -> None:
        if tournament not in self.halls and len(self.halls) >= MAX_TOURNAMENTS:
            raise Refusal("too_many", f"One connection follows at most {MAX_TOURNAMENTS} events.")

    def unfollow(self, tournament: str) -> None:
        if (hall := self.halls.pop(tournament, None)) is not None:
            del hall.bulletin.followers[self._link]

    async def forget_all(self) -> None:
        for tournament in list(self.halls):
            self.unfollow(tournament)
        for race in list(self.viewers):
            await self.forget(race)

    def _drop_spent(self, *, moving_on: bool) -> None:
        for race, viewer in list(self.viewers.items()):
            if is_spent(viewer, self._service.linger_ms, moving_on=moving_on):
                self._drop(race)

    def _drop(self, race: str) -> None:
        viewer = self.viewers.pop(race)
        viewer.close()
        if isinstance(viewer, Sitting):
            self._service.tasks.start(viewer.vacate())
