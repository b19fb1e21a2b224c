"""The templates. They escape every text that they are given, so a name is never markup."""

from typing import Any

import jinja2

from balance.errors import printable


def _shown(value: object) -> object:
    is_text = isinstance(value, str) and not hasattr(value, "__html__")
    return printable(str(value)) if is_text else value


_environment = jinja2.Environment(
    loader=jinja2.PackageLoader("balance.report.html"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_shown,
    trim_blocks=True,
    lstrip_blocks=True,
)


def macros(name: str) -> Any:
    """Those of one template, each a function that gives markup."""
    return _environment.get_template(f"{name}.html").module
