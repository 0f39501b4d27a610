"""The parts of a running server, wired together."""

from klondike_server.address import Address
from klondike_server.live.rooms import Rooms
from klondike_server.players import Players
from klondike_server.races.archive import Archive
from klondike_server.races.deals import DealStock
from klondike_server.races.hosting import Hosting
from klondike_server.races.house_bots import HouseBots
from klondike_server.races.jobs import Jobs
from klondike_server.store import Store
from klondike_server.tasks import Tasks
from klondike_server.workers import Workers

FAREWELL_SECONDS = 2.0
"""How long requests under way get to finish when the server stops."""


class Service:
    def __init__(self, store: Store, address: Address, workers: Workers, deal_stock: int) -> None:
        self.store = store
        self.address = address
        self.workers = workers
        self.tasks = Tasks()
        self.requests = Tasks()
        self.players = Players(store)
        self.rooms = Rooms(store, self.players, address, self.tasks)
        self.deals = DealStock(workers, deal_stock)
        self.hosting = Hosting(store, self.rooms, self.deals)
        self.archive = Archive(store, self.players, workers, address)
        self._dealer = Workers(1, niceness=15)

    async def __aenter__(self) -> "Service":
        await self.store.open()
        jobs = Jobs(self.store, self.rooms, self.hosting, HouseBots(self.store, self.workers))
        self.store.work(jobs.run)
        self.tasks.start(self.rooms.sweep_forever())
        self.tasks.start(self.deals.restock_forever(self._dealer))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.requests.finish(FAREWELL_SECONDS)
        await self.requests.cancel()
        await self.tasks.cancel()
        await self.store.close()
        self._dealer.close()
