"""Writes each point's name where it hides the least."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

# Rightwards and upwards, for a label that leans to the right; the best first.
_SIDES = ((1, 1), (1, 0), (0, 1), (-1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1))
_GAP = 5  # points
_MARKER = 9  # pixels


class Label(NamedTuple):
    text: str
    point: tuple[float, float]
    colour: str
    leftwards: bool


def place(figure: Figure, axes: Axes, labels: Sequence[Label]) -> None:
    figure.draw_without_rendering()
    centres = [axes.transData.transform(label.point) for label in labels]
    taken = [Bbox.from_bounds(x, y, 0, 0).padded(_MARKER / 2) for x, y in centres]

    def cost(annotation: Annotation) -> float:
        box = annotation.get_window_extent()
        outside = _shared(box, box) - _shared(box, axes.bbox)
        return round(outside + sum(_shared(box, other) for other in taken))

    for label in labels:
        lean = -1 if label.leftwards else 1
        tries = [_write(axes, label, lean * right, lean * up) for right, up in _SIDES]
        best = min(tries, key=cost)
        taken.append(best.get_window_extent().padded(1))
        for annotation in tries:
            if annotation is not best:
                annotation.remove()


def _write(axes: Axes, label: Label, right: int, up: int) -> Annotation:
    return axes.annotate(
        label.text,
        label.point,
        xytext=(_GAP * right, _GAP * up * (0.6 if right else 1)),
        textcoords="offset points",
        ha=("center", "left", "right")[right],
        va=("center", "bottom", "top")[up],
        color=label.colour,
        fontsize=8,
        in_layout=False,
        parse_math=False,  # a label may be a user's path
    )


def _shared(first: Bbox, second: Bbox) -> float:
    both = Bbox.intersection(first, second)
    return float(both.width * both.height) if both else 0.0
