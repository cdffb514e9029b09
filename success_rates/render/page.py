"""Self-contained HTML pages without scripts, which share a stylesheet and the macros in pages/."""

import base64
import struct
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from success_rates import wording


def render_page(template: Path, **variables: Any) -> str:
    """Fill a Jinja template, escaping every value.

    It may import "parts.html", include the files beside it, and call the functions of `wording`.
    """
    environment = Environment(
        loader=FileSystemLoader([template.parent, Path(__file__).with_name("pages")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["wording"] = wording
    environment.filters["png_attributes"] = _png_attributes
    return environment.get_template(template.name).render(**variables)


def _png_attributes(png: bytes) -> dict[str, Any]:
    """With its size given, an image keeps its place while it loads, so links land on target."""
    width, height = struct.unpack_from(">II", png, 16)  # where every PNG's header has them
    source = "data:image/png;base64," + base64.b64encode(png).decode()
    return {"width": width, "height": height, "src": source}
