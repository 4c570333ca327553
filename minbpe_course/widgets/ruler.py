"""A word's letters in a row, and bars under them that span the letters they cover."""

from collections.abc import Iterable, Sequence

from minbpe_course.widgets import html

LETTER = 64  # pixels, where there is room


def small(text: str) -> str:
    """A number in small print, on a line of its own in a bar."""
    return f'<div style="font-size:12px;white-space:nowrap">{text}</div>'


def bar(label: str, kind: str = "plain", tip: str = "") -> str:
    """A box that fills its span. The label is HTML."""
    style = f"{html.paint(kind, 0.1 if kind == 'plain' else 0.25)};margin:0 1px;line-height:1.25"
    padding = 4 - html.border_width(kind)
    return f'<div title="{html.escape(tip)}" style="{style};padding:{padding}px 0">{label}</div>'


def lane(length: int, spans: Iterable[tuple[int, int, str]]) -> str:
    """One line of (start, end, HTML), in order and not overlapping, under `length` letters."""
    cells, at = [], 0
    for start, end, body in spans:
        gap = f"{(start - at) / length:.3%}"
        width = f"{(end - start) / length:.3%}"
        cells.append(f'<div style="margin-left:{gap};width:{width};min-width:0">{body}</div>')
        at = end
    style = f"display:flex;max-width:{LETTER * length}px;margin:3px 0;text-align:center;{html.MONO}"
    return f'<div style="{style}">{"".join(cells)}</div>'


def cells(bodies: Sequence[str]) -> str:
    """One piece of HTML for each letter."""
    return lane(len(bodies), ((i, i + 1, body) for i, body in enumerate(bodies)))


def letters(word: str) -> str:
    style = f"font-size:20px;font-weight:bold;border-bottom:{html.RULE};margin:0 3px"
    return cells([f'<div style="{style}">{html.visible(letter)}</div>' for letter in word])
