def choose_move(view):
    best = max(view.legal_moves(), key=lambda move: worth(view, move))
    return best if worth(view, best) else None  # None resigns.


def worth(view, move):
    if move == "D":  # Draw when there is nothing better.
        return 1
    if move.endswith(">F"):  # Build on a foundation.
        return 10
    if move.card in view.waste:  # Bring a card into play.
        return 2
    for column, hidden in enumerate(view.face_down):
        if view.face_up(column)[:1] == [move.card] and (hidden or move.card[0] != "K"):
            return 2 + hidden  # Turn a card, deepest column first, or make room for a king.
    return 0
