"""How far along a game is, for the track and the graph. It plays no part in the ranking.

Cards go up late, so they say little at half time. This mixes them with two more of the counts that
everyone sees. bench/headway.py fits the weights, and tests them on other games.
"""

from typing import Final

FINISH: Final = 1000
CARD_UP: Final = 35
CARD_TURNED: Final = 100
MOVE: Final = 12
MOST_MOVES: Final = 130
_WHOLE: Final = 52 * CARD_UP + 21 * CARD_TURNED + MOST_MOVES * MOVE


def useful_moves(foundation: int, face_down: int, moves: int) -> int:
    """Moves stand for the work done on the stock, but going round in circles is no headway."""
    return min(min(moves, MOST_MOVES), 24 + 4 * (foundation + 21 - face_down))


def headway(foundation: int, face_down: int, moves: int) -> int:
    """From 0 at the deal to FINISH at a win, and only then."""
    if foundation == 52:
        return FINISH
    useful = useful_moves(foundation, face_down, moves)
    return (
        FINISH * (foundation * CARD_UP + (21 - face_down) * CARD_TURNED + useful * MOVE) // _WHOLE
    )
