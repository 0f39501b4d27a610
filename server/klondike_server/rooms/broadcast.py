"""How a feed reaches its clients: a snapshot each, then changes for as long as they keep up."""

from abc import ABC, abstractmethod

from klondike_engine.protocol.updates import Update


class Broadcast:
    """A message for many, which is encoded once for each encoding that they use."""

    def __init__(self, message: Update, compact: Update | None = None) -> None:
        self.message = message
        self.compact = Broadcast(compact) if compact else None
        """What says the same to a client that asked for compact updates."""
        self.binary_frame = self.text_frame = b""


class Recipient(ABC):
    """Where one client's messages go. Sending never waits."""

    def __init__(self) -> None:
        self.congested = self.compact = False
        self.round_trip = 0
        """In milliseconds, as the server has measured it; 0 until it has."""

    @abstractmethod
    def send(self, message: Update) -> None: ...

    @abstractmethod
    def share(self, broadcast: Broadcast) -> None: ...


class Subscriber:
    """One recipient of one feed, with backpressure: changes are skipped, and never queued."""

    def __init__(self, recipient: Recipient) -> None:
        self.recipient = recipient
        self.behind = False
        """It missed a change while congested, and gets no more until it has had a snapshot."""

    @property
    def needs_snapshot(self) -> bool:
        return self.behind and not self.recipient.congested

    def share(self, broadcast: Broadcast) -> None:
        self.behind = self.behind or self.recipient.congested
        if not self.behind:
            self.recipient.share(broadcast)
