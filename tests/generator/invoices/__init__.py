"""Render trade documents whose truth is known, and score what an ingest makes of them.

A seed picks what a document says (`contents`, in the `words` of one of the `locales`) and how it
looks (`layouts`). `printing` and `totals` turn the two into text, which one of `renderers` places.

    python -m tests.generator.invoices 0 160 -v
"""

from tests.generator.invoices.layouts import Layout, layout_of
from tests.generator.invoices.model import Invoice, Line, Party
from tests.generator.invoices.renderers.pdf import render_pdf
from tests.generator.invoices.samples import Sample, make

__all__ = ["Invoice", "Layout", "Line", "Party", "Sample", "layout_of", "make", "render_pdf"]
