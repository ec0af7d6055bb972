"""Whether a PDF has a layer that is switched off. pdfium obeys layers, but does not list them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from rnsr_pipeline.readers.pdf.quiet import quiet_libraries


def may_hide_layers(data: bytes, passwords: Sequence[str]) -> bool:
    if b"/OCProperties" not in data and b"/ObjStm" not in data:  # which may hold it, compressed
        return False
    import playa

    for password in ("", *passwords):
        # A second parser can fail in any way on a file that pdfium has repaired.
        with suppress(Exception), quiet_libraries():
            layers = playa.resolve(playa.parse(data, password=password).catalog.get("OCProperties"))
            return bool(layers) and _has_one_off(layers, playa.resolve)
    return b"/OCProperties" in data


def _has_one_off(layers: Any, resolve: Any) -> bool:
    default = resolve(layers.get("D")) or {}
    usages = [resolve(resolve(layer).get("Usage")) or {} for layer in resolve(layers["OCGs"])]
    states = [(resolve(usage.get("View")) or {}).get("ViewState") for usage in usages]
    names = [getattr(resolve(state), "name", "") for state in (default.get("BaseState"), *states)]
    return bool(resolve(default.get("OFF"))) or "OFF" in names
