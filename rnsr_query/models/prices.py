"""What a model's tokens cost."""

import json
from contextlib import suppress
from typing import NamedTuple

from rnsr_query.format.files import write_atomically
from rnsr_query.settings import Settings


class Price(NamedTuple):
    """In dollars for a million tokens."""

    input: float
    output: float

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return (self.input * input_tokens + self.output * output_tokens) / 1e6


def price_of(model: str, settings: Settings) -> Price | None:
    """From the `prices` setting, or else from the list that ships with genai-prices."""
    if model in settings.prices:
        return Price(*settings.prices[model])
    from importlib.metadata import version

    # Loading that list takes longer than the rest of a question's overhead.
    path = settings.cache / f"prices-{version('genai-prices')}.json"
    known = {}
    with suppress(OSError, ValueError):
        known = json.loads(path.read_bytes())
    if model not in known:
        known[model] = _listed(model)
        with suppress(OSError):
            write_atomically(path, json.dumps(known).encode())
    return Price(*known[model]) if known[model] else None


def _listed(model: str) -> Price | None:
    from genai_prices import Usage, calc_price

    provider = "openrouter" if "/" in model else None
    try:
        found = calc_price(
            Usage(input_tokens=1000, output_tokens=1000), model, provider_id=provider
        )
    except LookupError:
        return None
    price = Price(float(found.input_price) * 1000, float(found.output_price) * 1000)
    return price if any(price) else None
