"""Fill an HTML template. Every value is escaped, and its control codes and bidi overrides are spelt out."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tonesift.data.printable import printable
from tonesift.report import words
from tonesift.report.table import count


def render(template: str, **context: Any) -> str:
    """`template` is a file in templates/. Filters: `points`, `signed` and `count` (1,234)."""
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("tonesift.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_inert,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        points=words.points, signed=words.signed, count=count, policy_hash=_policy_hash
    )
    return environment


def _inert(value: Any) -> Any:
    return value if isinstance(value, Markup) else printable(str(value))


def _policy_hash(source: str) -> Markup:
    """How a Content-Security-Policy names the one inline style or script that it allows."""
    return Markup("'sha256-{}'").format(b64encode(sha256(source.encode()).digest()).decode())
