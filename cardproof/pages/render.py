"""Rendering templates. Every value is escaped, and a page may load nothing and run only its own script."""

import hashlib
import re
from base64 import b64encode
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup

from cardproof.base.escape import printable
from cardproof.base.figures import Plot, Prose, Table
from cardproof.pages.layout import grid, in_page_order, is_glossary, pieces, terms_used

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).with_name("templates")
_CODE = re.compile(r"(?<![\w`])`([^`]+)`(?![\w`])")


def _asset(name: str) -> Markup:
    return Markup((TEMPLATES / name).read_text(encoding="utf-8"))


def _digest(script: str) -> str:
    return b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _picture(plot: Plot) -> str:
    from cardproof.pages.plots import as_svg

    return "data:image/svg+xml;base64," + b64encode(as_svg(plot)).decode()


def _prose(text: str) -> Markup:
    """A pair of backticks marks code. A stray one, as in a user's docstring, stays."""
    parts = enumerate(_CODE.split(printable(text)))
    return Markup().join(Markup("<code>{}</code>").format(part) if odd % 2 else part for odd, part in parts)


def _visible(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _templates(folder: Path) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    templates = Environment(
        loader=FileSystemLoader([TEMPLATES, folder]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(asset=_asset, version=version("cardproof"))
    templates.filters.update(digest=_digest, picture=_picture, prose=_prose)
    templates.filters.update(grid=grid, pieces=pieces, is_glossary=is_glossary)
    templates.filters.update(in_page_order=in_page_order, terms_used=terms_used)
    templates.tests.update(table=lambda item: isinstance(item, Table))
    templates.tests.update(prose=lambda item: isinstance(item, Prose))
    return templates


def render(template: Path, **values: object) -> str:
    """A tool's template is in the tool's folder, and may extend the shared ones."""
    return _templates(template.parent).get_template(template.name).render(values)
