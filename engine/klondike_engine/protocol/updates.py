"""What the server sends on the WebSocket. Clients ignore fields and messages they do not know.

``now``, ``starts_at`` and ``ends_at`` are milliseconds on the server's race clock, which has no
fixed origin and stands still during an outage. Other times are milliseconds from the start, in
counted time: a player's own clock is the race's, less what has been ``refunded`` to them.
"""

from typing import TypeAlias

from msgspec import Struct

from klondike_engine.game.cards import Board, Card
from klondike_engine.race.events import Ending, Kind
from klondike_engine.race.results import Pace, Placing, Ruling, Series
from klondike_engine.race.seat_events import Status
from klondike_engine.race.settings import Settings
from klondike_engine.race.state import Phase
from klondike_engine.tournament.messages import TournamentUpdate

ShownMove: TypeAlias = tuple[str, tuple[Card, ...]]
"""A move, and the cards it turned up."""


class Welcome(Struct, frozen=True, tag="welcome"):
    """The answer to ``hello``."""

    player: str | None
    """The player's id; None for a spectator."""
    seats: list[str]
    """The ids of the player's races in progress, last joined first."""
    name: str | None
    now: int
    notice: str | None = None


class Pong(Struct, frozen=True, tag="pong"):
    """The answer to ``ping``, once every earlier request has been carried out or refused."""

    sent: float
    now: int


class HeldUp(Struct, frozen=True, tag="held_up"):
    """Answers are waiting for the store, as in a failover. The link is alive, so keep it."""


class Racer(Struct, frozen=True):
    id: str
    name: str
    bot: bool
    level: str | None
    """A house bot's level, or ``ghost`` for someone's recorded game."""
    ready: bool
    """In a ``window``: they have begun their attempt."""
    banned: bool = False


class RaceUpdate(Struct, frozen=True, tag="race"):
    """The whole race: on joining or watching it, and whenever it changes."""

    race: str
    phase: Phase
    settings: Settings
    players: list[Racer]
    """In the order of their seats."""
    commitment: str
    """A SHA-256 hash of the seed, the rules and the layout, which the replay opens."""
    host: str | None
    url: str
    """The link to share. It lasts for every race of the series."""
    local_only: bool
    """Whether that link works only on the server's own machine."""
    series: Series
    next: str | None
    """The race that follows this one, once there is one."""
    starts_at: int | None
    """When the countdown ends, once it has begun."""
    ends_at: int | None
    """The deadline, which comes later for a player by what was ``refunded`` to them; once the race
    is closed, when that was."""
    date: int
    """When the race was created, in Unix seconds."""
    now: int
    """In a delayed view, the delayed time."""
    tournament: str | None = None
    kind: Kind = "casual"
    source: str | None = None
    """The day of a daily deal, the id of the ghost being raced, or an attempt's race."""
    rated: bool = False
    """Whether ratings are at stake; once it is settled, whether they changed."""
    ratings: dict[str, tuple[int, int]] = {}
    """Before and after, from a moment after the result."""
    flagged: list[str] = []
    """Who played at a pace that no person reaches. If they came first, the race is unrated."""
    voided: bool = False
    ruling: Ruling | None = None
    """What its tournament or a claim makes of this game, where its own result would mislead."""
    pace: dict[str, Pace] = {}
    """Why each of ``flagged`` was."""
    weights: dict[str, float] = {}
    """For whom the rival was a repeat: how much of a full change of rating the race made."""
    deserters: list[str] = []
    """Who did not come to a quick match, never played it, or left it unfinished."""
    closes_at: int | None = None
    """Of a ``window``: attempts begin until then, in Unix seconds. None while it is paused."""
    full: bool = True
    """False only after a ``compact`` hello: ``players`` has just those who are new or changed."""


class BoardUpdate(Struct, frozen=True, tag="board"):
    """A seat's board after ``seq`` moves: to its player, or to a spectator who may see it."""

    race: str
    seq: int
    board: Board
    player: str
    start: Board
    """The board before the first move."""
    history: list[ShownMove]
    """Each move with the cards that it turned up: with ``start``, enough to undo without asking."""
    status: Status
    stuck: bool = False


class Ack(Struct, frozen=True, omit_defaults=True, tag="ack"):
    """The move is accepted, and stored."""

    race: str
    seq: int
    shown: tuple[Card, ...]
    """The cards that it turned up: those drawn, top last, or the one uncovered."""
    stuck: bool = False
    """No progress is possible from here. With undo off, the game is lost."""


class Reject(Struct, frozen=True, tag="reject"):
    """The move is refused. It changed nothing, and its ``seq`` is still free."""

    race: str
    seq: int
    code: str
    message: str


class Hint(Struct, frozen=True, tag="hint"):
    """A move worth making, judged from the cards that the player has seen."""

    race: str
    seq: int
    """How many moves had been made in the position that the hint is for."""
    move: str | None
    """None if none was found. Only ``stuck`` in an ack or a board proves that there is none."""


class Row(Struct, frozen=True):
    """One player's progress. It holds counts and never a card."""

    id: str
    foundation: int
    """How many cards are on the foundations."""
    face_down: int
    """How many cards of the tableau are face down."""
    moves: int
    score: int
    """The true score. Show a negative standard score as 0."""
    status: Status
    time: int | None
    """When the game was won, stopped or lost."""
    online: bool
    round_trip: int | None
    """In milliseconds, as the server measures it."""
    order: list[int]
    """Compare entry by entry for the places as they stand: lower is better, equal is a tie."""
    claim_at: int | None = None
    """They have left: from this time on the race clock, their rival can ``claim``."""
    headway: int = 0
    """How far along the game is, from 0 to 1000 at a win. It tells who is likely to win better
    than the places do, and has no part in them."""
    refunded: int = 0
    """Milliseconds of waiting for the network that are not counted against this player."""
    provisional: bool = False
    """They have won, and a rival with more refunded could still do so in less counted time."""


class Progress(Struct, frozen=True, tag="progress"):
    """How the players stand, in counts."""

    race: str
    players: list[Row]
    """The rows that changed; all of them when ``full``."""
    number: int
    """One more than the last frame's, unless ``full``."""
    full: bool
    watching: int
    """How many spectators there are."""
    now: int


class Standing(Placing, frozen=True):
    name: str
    bot: bool
    banned: bool = False


class Result(Struct, frozen=True, tag="result"):
    """The final places."""

    race: str
    standings: list[Standing]
    """Best placed first."""
    ending: Ending
    series: Series
    interrupted: bool = False
    """The service had an outage during the race, which therefore sets no record."""
    unordered: list[str] = []
    """Whose wins were sent while the server was paused, in an order that it cannot know. They
    share a time."""


class Vantage(Struct, frozen=True, tag="vantage"):
    """What this spectator is being shown."""

    race: str
    boards: bool
    """Whether boards are shown."""
    delay: float
    """Seconds behind the race."""


class Graph(Struct, frozen=True, tag="graph"):
    """The race so far, for a spectator who has just arrived."""

    race: str
    points: dict[str, list[tuple[int, int]]]
    """For each player, the times at which their foundation count changed, and the new count."""
    headway: dict[str, list[tuple[int, int]]] = {}
    """Likewise for ``headway``, at each move that put a card up or turned one in the tableau."""


class Played(Struct, frozen=True, tag="played"):
    """Moves on a board that a spectator has been sent. ``seq`` numbers the first of them."""

    race: str
    player: str
    seq: int
    moves: list[ShownMove]
    """Each move with the cards that it turned up."""


class Reaction(Struct, frozen=True, tag="reaction"):
    """A player's reaction, sent to everyone in the race."""

    race: str
    player: str
    reaction: str


class Queued(Struct, frozen=True, tag="queued"):
    """You are in the queue. Also sent on a return to its front after a rival's no-show."""

    preset: str
    wait: int = 0
    """Seconds until you can be paired, because you have aborted or left several quick matches."""


class Offer(Struct, frozen=True, tag="offer"):
    """Nobody has turned up yet. The player stays in the queue unless they ``unqueue``."""

    preset: str
    bot: str
    """The level of house bot that suits their rating."""
    ghost: str | None
    """A recorded game to race, if one suits."""


class Matched(Struct, frozen=True, tag="matched"):
    """A seat is waiting in this race: ``join`` it and say ``ready``."""

    race: str


class Notice(Struct, frozen=True, tag="notice"):
    """From the server's operator, to everyone. None takes it down."""

    text: str | None


class Error(Struct, frozen=True, omit_defaults=True, tag="error"):
    """A request other than a move is refused, or the server has bad news. Nothing has changed."""

    code: str
    message: str
    race: str | None = None
    tournament: str | None = None
    details: dict[str, str | int] = {}
    """Where the code says too little: a ``reason``, and the values in the message."""


Update: TypeAlias = (
    Welcome
    | Pong
    | HeldUp
    | RaceUpdate
    | BoardUpdate
    | Ack
    | Reject
    | Hint
    | Progress
    | Result
    | Vantage
    | Graph
    | Played
    | Reaction
    | TournamentUpdate
    | Queued
    | Offer
    | Matched
    | Notice
    | Error
)
