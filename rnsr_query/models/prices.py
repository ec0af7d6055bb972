"""What a model's tokens cost."""

import hashlib
import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from rnsr_query.format.files import write_atomically
from rnsr_query.settings import Settings

DEFAULT_URL = "https://api.openai.com/v1"
# Models whose weights are not published, by maker. Whatever serves one is a proxy, and is billed.
_SOLD_ONLY_BY = {
    "openai": r"gpt-[3-9]|chatgpt|o\d|text-embedding-(?:3|ada)",
    "anthropic": r"claude",
    "google": r"gemini",
    "x-ai": r"grok-[3-9]",
}


class Price(NamedTuple):
    """In dollars for a million tokens."""

    input: float
    output: float

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return (self.input * input_tokens + self.output * output_tokens) / 1e6


def price_of(model: str, url: str, settings: Settings) -> Price | None:
    """From the `prices` setting, or else from the list that ships with genai-prices."""
    if model in settings.prices:
        return Price(*settings.prices[model])
    from importlib.metadata import version

    # Loading that list takes longer than the rest of a question's overhead.
    path = settings.cache / f"prices-{version('genai-prices')}.json"
    url = re.sub(r"//[^/]*@", "//", url or DEFAULT_URL)
    key = f"{model} at {hashlib.sha256(url.encode()).hexdigest()[:12]}"
    known = {}
    with suppress(OSError, ValueError):
        known = json.loads(path.read_bytes())
    if key not in known:
        known[key] = _charged(model, url)
        with suppress(OSError):
            write_atomically(path, json.dumps(known).encode())
    return Price(*known[key]) if known[key] else None


def _charged(model: str, url: str) -> Price | None:
    """An open model has a price only at a host that is known to sell it."""
    name = model.rpartition("/")[2]
    for reference in (model, name):
        with suppress(LookupError):
            return _listed(reference, provider_api_url=url)
    for maker, pattern in _SOLD_ONLY_BY.items():
        if re.match(pattern, name.lower()):
            with suppress(LookupError):
                return _listed(name, provider_id=maker)
    return None


def _listed(model: str, **seller: Any) -> Price | None:
    from genai_prices import Usage, calc_price

    found = calc_price(Usage(input_tokens=1000, output_tokens=1000), model, **seller)
    price = Price(float(found.input_price) * 1000, float(found.output_price) * 1000)
    return price if any(price) else None
