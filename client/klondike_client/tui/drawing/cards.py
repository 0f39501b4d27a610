"""One card."""

from rich.style import Style

from klondike_client.tui.drawing.canvas import Area, Canvas
from klondike_client.tui.words import SUIT_SIGNS, card_label
from klondike_engine.game.cards import RANK, Card, is_red

THIN = "╭╮╰╯─│"
DOUBLE = "╔╗╚╝═║"
_PIPS = ("010", "101", "111", "202", "212", "222", "232", "323", "333", "343")
"""For ace to ten, how many pips are in each of three rows."""


def draw_outline(
    canvas: Canvas, area: Area, style: Style, edges: str = THIN, inside: str = " "
) -> None:
    top_left, top_right, bottom_left, bottom_right, across, down = list(edges)
    inner = area.width - 2
    rows = [down + inside * inner + down] * area.height
    rows[-1] = bottom_left + across * inner + bottom_right
    rows[0] = top_left + across * inner + top_right
    canvas.fill(area, canvas.look.text)
    canvas.put_lines(area, [(row, style) for row in rows])


def draw_slot(canvas: Canvas, area: Area, label: str = "") -> None:
    draw_outline(canvas, area, canvas.look.slot)
    canvas.put_centred(area.below(area.height // 2), label, canvas.look.slot)


def draw_back(canvas: Canvas, area: Area, label: str = "") -> None:
    look = canvas.look
    if look.outlined:
        draw_outline(canvas, area, look.back, inside="░")
        canvas.put(area.x + 1, area.y, "░" * (area.width - 2))
    else:
        canvas.fill(area, look.back)
        canvas.put(area.x, area.y, "▔" * area.width)
    canvas.put_centred(area.below(area.height // 2), label, look.strong)


def draw_face(
    canvas: Canvas, area: Area, card: Card | None, *, held: bool = False, covered: bool = False
) -> None:
    """None is a card that the server has yet to name. Of a covered one, the area is its top."""
    look = canvas.look
    style = (look.red if card and is_red(card) else look.black) + (look.held if held else None)
    if look.outlined:
        # A covered card's lower edge goes where the next is about to be drawn.
        edged = area._replace(height=area.height + covered)
        draw_outline(canvas, edged, style, DOUBLE if held else THIN)
    else:
        canvas.fill(area, style)
    if card is None:
        canvas.put_centred(area.below(area.height // 2), "…")
        return
    label = card_label(card)
    # Without colour, the red cards are the ones in reverse.
    index = style + (look.chosen if look.monochrome and is_red(card) else look.strong)
    canvas.put(area.x + 1, area.y, label, index)
    if area.height >= 3:
        _draw_middle(canvas, area, card, style)
    if area.height >= 5:
        canvas.put_right(area.right - 1, area.bottom - 1, label, index)


def _draw_middle(canvas: Canvas, area: Area, card: Card, style: Style) -> None:
    suit, middle = SUIT_SIGNS[card[1]], area.height // 2
    if area.height < 5:
        canvas.put_centred(area.below(middle), suit, style)
        return
    if RANK[card] <= len(_PIPS):
        rows = [" ".join(suit * int(pips)) for pips in _PIPS[RANK[card] - 1]]
    else:
        rows = ["╭───╮", f"{suit} {card[0]} {suit}", "╰───╯"]
    gap = middle - 1 if RANK[card] <= len(_PIPS) else 1
    for row, text in enumerate(rows, -1):
        canvas.put_centred(area.below(middle + row * gap), text, style)
