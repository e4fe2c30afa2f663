"""A figure's style and files. Matplotlib is imported only to draw, and pyplot never."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moveorder.formats.files import write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.labelsize": 10,
    "axes.titley": 1.0,  # or each drawing measures every tick label to place the title
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "font.size": 10,
    "grid.color": "#E5E5E5",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,  # labels stay text
    "text.usetex": False,
}
_FORMATS: dict[str, dict[str, Any]] = {
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}},
    "pdf": {"metadata": {"CreationDate": None}},
}


@dataclass(frozen=True)
class Picture:
    """A figure, drawn when it is needed. It shows itself in a notebook."""

    name: str  # of its files
    caption: str
    size: tuple[float, float]  # inches
    draw: Callable[["Figure"], None] = field(repr=False)

    def figure(self) -> "Figure":
        """A new matplotlib figure, to change or to save."""
        from matplotlib.figure import Figure

        with _styled():
            figure = Figure(figsize=self.size, layout="constrained")
            self.draw(figure)
            # Laying out is slow, so it is done once and not for every format.
            if engine := figure.get_layout_engine():
                engine.execute(figure)
            figure.set_layout_engine(None)
        return figure

    def render(self, *formats: str, dpi: int = 140) -> list[bytes]:
        figure, contents = self.figure(), [io.BytesIO() for _ in formats]
        with _styled():
            for name, content in zip(formats, contents, strict=True):
                figure.savefig(content, format=name, dpi=dpi, **_FORMATS.get(name, {}))
        return [content.getvalue() for content in contents]

    def write(self, folder: Path) -> bytes:
        """Write PNG and PDF, and return the PNG."""
        png, pdf = self.render("png", "pdf")
        write_file(folder / f"{self.name}.png", png)
        write_file(folder / f"{self.name}.pdf", pdf)
        return png

    def remove(self, folder: Path) -> None:
        for suffix in _FORMATS:
            (folder / f"{self.name}.{suffix}").unlink(missing_ok=True)

    def _repr_png_(self) -> bytes:
        return self.render("png", dpi=100)[0]


@contextmanager
def _styled() -> Iterator[None]:
    from matplotlib import rc_context, rcParams

    # A PDF embeds this font in half the time of the usual one, which supplies any missing letter.
    fonts = ["STIXGeneral", *rcParams["font.family"]]
    with warnings.catch_warnings(), rc_context(_STYLE | {"font.family": fonts}):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield
