"""Where a race's deal comes from: found to order, or supplied by its host.

Imports ``game``, ``bots`` and ``solver``. The caller brings the entropy and the clock.
"""

from klondike_engine.dealing.finding import KINDS, find_deal
from klondike_engine.dealing.supplied import supplied_deal

__all__ = ["KINDS", "find_deal", "supplied_deal"]
