"""When a connection that stays open lets go of a race, so that the race can leave memory."""

from klondike_engine.race.commands import series_continues
from klondike_server.live.sitting import Sitting
from klondike_server.live.viewer import Viewer

LINGER_SECONDS = 600
"""A race that is over is let go of when it has not changed for this long."""
MOVED_ON_MS = 5000
"""Time for the ratings to follow the result, to a racer who has gone on to another race."""


def is_spent(viewer: Viewer, linger_ms: int, *, moving_on: bool) -> bool:
    """By its feed's own time, so that a delayed audience sees the end first."""
    race = viewer.feed.race
    quiet = viewer.feed.now - race.changed_at
    if viewer.closed:
        return quiet > linger_ms
    if not race.over or viewer.behind:
        return False
    if not moving_on and race.phase == "ended" and not (race.tournament or race.source):
        return False  # However long the break, an overlay must hear of the rematch.
    done = isinstance(viewer, Sitting) and moving_on and not series_continues(race)
    return quiet > (min(MOVED_ON_MS, linger_ms) if done else linger_ms)
