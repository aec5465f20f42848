"""Pictures and reports, which show themselves in a notebook."""

import html
import os
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Picture:
    """The bytes of a PNG, SVG or PDF file."""

    data: bytes = field(repr=False)
    format: str

    def save(self, path: str | os.PathLike[str]) -> None:
        ending = Path(path).suffix.lower().removeprefix(".")
        if ending != self.format:
            raise ValueError(f"the picture is {self.format}: end the path in .{self.format}, or give plot a format")
        Path(path).write_bytes(self.data)

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None


@dataclass(frozen=True)
class Report:
    """One page of HTML that works offline."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.html.encode())

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and scripts apart from the notebook's.
        # A bare link to a section would load the notebook's own address into it.
        page = self.html.replace('<a href="#', '<a href="about:srcdoc#')
        return (
            '<iframe title="topolearn report" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: 800px; border: 0" srcdoc="{html.escape(page)}"></iframe>'
        )
