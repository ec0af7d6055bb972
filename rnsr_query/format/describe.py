"""A corpus's inventory in words."""

import re
from collections.abc import Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A document's text must not be able to drive the terminal."""
    return _CONTROL.sub("\ufffd", text)


def some(items: Sequence[str], most: int) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def inventory_lines(manifest: dict[str, Any], most_unread: int = 20) -> list[str]:
    copies = f"; duplicates among them: {manifest['duplicates']:,}" * bool(manifest["duplicates"])
    lines = [
        f"Documents: {manifest['documents']:,}"
        f" ({_counts(manifest['documents_by_status'])}{copies})",
        f"Pages:     {manifest['pages']:,}{_page_notes(manifest)}",
        f"Tables:    {manifest['tables']:,}",
    ]
    if manifest["tables"]:
        lines[-1] += f" ({_counts(manifest['tables_by_trust'])})"
    lines += _trade_lines(manifest.get("trade"))
    if unread := sorted(manifest["unread"], key=lambda gap: gap["status"] == "skipped"):
        lines.append("Not read:")
        lines += [printable(f"  {gap['path']}: {gap['cause']}") for gap in unread[:most_unread]]
        if len(unread) > most_unread:
            lines.append(f"  and {len(unread) - most_unread:,} more: SELECT * FROM gaps")
    if lapsed := manifest.get("lapsed_reviews"):
        lines.append("Reviews that no longer fit (see rnsr report):")
        lines += [printable(f"  {gap['path']}: {gap['cause']}") for gap in lapsed[:most_unread]]
    return lines


def _page_notes(manifest: dict[str, Any]) -> str:
    notes = []
    if pending := manifest.get("pending_pages"):
        notes.append(f"{pending:,} pending OCR")
    readings = manifest.get("second_readings", {})
    if again := sum(readings.values()):
        notes.append(f"{counted(again, 'text layer')} read again, {readings['taken']:,} replaced")
    return f" ({'; '.join(notes)})" if notes else ""


def _trade_lines(trade: dict[str, Any] | None) -> list[str]:
    if not (trade and trade["by_kind"]):
        return []
    billed = sum(trade["billed_by_status"].values())
    others = sum(trade["by_kind"].values()) - billed
    line = f"Invoices:  {billed:,}" + f" ({_counts(trade['billed_by_status'])})" * bool(billed)
    if others:
        line += f"; not counted: {others:,} orders, quotations, statements or replaced copies"
    if pairs := trade["suspicious_pairs"]:
        return [
            line,
            f"           {counted(pairs, 'pair')} may be one bill twice; see rnsr duplicates",
        ]
    return [line]


def family_line(family: dict[str, Any]) -> str:
    line = (
        f"{family['family']}: {family['item_rows']:,} rows from {family['tables']:,} tables"
        f" in {family['documents']:,} documents, {family['untrusted']:,} untrusted"
    )
    if family["near_duplicates"]:
        line += f", {family['near_duplicates']:,} likely second copies"
    if family["look_alikes"]:
        line += f"; look-alikes NOT in it: {some(family['look_alikes'], 3)}"
    return line


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def kinds_line(manifest: dict[str, Any]) -> str:
    alike = manifest["look_alike_documents"]
    kinds = {
        "Look-alike documents, to query by family": alike,
        "Unrelated documents, to search or route to": manifest["readable_documents"] - alike,
    }
    return "\n".join(f"{words}: {count:,}" for words, count in kinds.items() if count)
