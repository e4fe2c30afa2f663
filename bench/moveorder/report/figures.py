"""What all figures share: style, colours and files. None of it touches pyplot's global state."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from moveorder.formats.files import write_file

# Okabe and Ito's colour-blind safe set, then some of Tol's.
_FIXED = {
    "none": "#777777",
    "history-ads": "#0072B2",
    "history": "#E69F00",
    "killer": "#009E73",
    "best": "#D55E00",
    "oracle": "#000000",
}
_OTHERS = ["#CC79A7", "#56B4E9", "#332288", "#999933", "#882255", "#44AA99", "#661100"]
MARKERS = "osD^vP*X<>"


def colours(labels: Iterable[str]) -> dict[str, str]:
    """The well-known orderings keep their colours in every figure."""
    names = list(dict.fromkeys(labels))
    unused = [colour for name, colour in _FIXED.items() if name not in names]
    spare = cycle([*_OTHERS, *reversed(unused)])
    return {name: _FIXED.get(name) or next(spare) for name in names}


@dataclass(frozen=True)
class Picture:
    """A figure, drawn when it is needed. It shows itself in a notebook."""

    name: str  # of its files
    caption: str
    size: tuple[float, float]  # inches
    draw: Callable[[Figure], None] = field(repr=False)

    def figure(self) -> Figure:
        """A new matplotlib figure, to change or to save."""
        with _styled():
            figure = Figure(figsize=self.size, layout="constrained")
            self.draw(figure)
            # Laying out is most of the work, so it is done once and not for every format.
            ConstrainedLayoutEngine().execute(figure)
            figure.set_layout_engine(None)
        return figure

    def render(self, *formats: str) -> list[bytes]:
        figure = self.figure()
        return [_saved(figure, name) for name in formats]

    def write(self, folder: Path) -> bytes:
        """Write PNG and PDF, and return the PNG."""
        png, pdf = self.render("png", "pdf")
        write_file(folder / f"{self.name}.png", png)
        write_file(folder / f"{self.name}.pdf", pdf)
        return png

    def _repr_png_(self) -> bytes:
        return _saved(self.figure(), "png", dpi=100)


def _saved(figure: Figure, name: str, dpi: int = 140) -> bytes:
    content = io.BytesIO()
    metadata = {"CreationDate": None} if name == "pdf" else {"Software": None}
    with _styled():
        figure.savefig(content, format=name, dpi=dpi, metadata=metadata)
    return content.getvalue()


@contextmanager
def _styled() -> Iterator[None]:
    with (
        warnings.catch_warnings(),
        rc_context(
            {
                "axes.axisbelow": True,
                "axes.spines.right": False,
                "axes.spines.top": False,
                "axes.titlesize": 10,
                "figure.autolayout": False,
                "figure.constrained_layout.use": False,
                "font.size": 9,
                "grid.color": "#E5E5E5",
                "legend.frameon": False,
                "pdf.fonttype": 42,
                "text.parse_math": False,  # labels stay text
                "text.usetex": False,
            }
        ),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield
