"""Self-contained HTML pages. Every value is escaped, and a page loads nothing."""

import secrets
from typing import Any


def render_page(package: str, template: str, **values: Any) -> str:
    from jinja2 import ChoiceLoader, Environment, PackageLoader

    loader = ChoiceLoader([PackageLoader(package, "."), PackageLoader(__package__, ".")])
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template(template).render(nonce=secrets.token_hex(12), **values)
