"""Take out of an RTF file what anydoc would drop or misread: margins, text boxes and deletions."""

import re
from dataclasses import dataclass, replace

from rnsr_pipeline.readers.office.anydoc_adapter import TAB, Extras, text_of

_TOKEN = re.compile(rb"\\'[0-9a-fA-F]{2}|\\([a-zA-Z]+)(-?\d+)? ?|\\.|[{}]|[^\\{}]+", re.DOTALL)
_MARGIN = re.compile(rb"(header|footer)[lrf]?|annotation|shptxt")
_NAMES = {b"header": "Header", b"footer": "Footer", b"annotation": "Comment", b"shptxt": "Text box"}
_TEXT_WORDS = {
    b"u",
    b"tab",
    b"line",
    b"emdash",
    b"endash",
    b"lquote",
    b"rquote",
    b"ldblquote",
    b"rdblquote",
}


@dataclass
class _Group:
    into: list[bytes]
    deleted: bool = False
    raised: bool = False
    opens_margin: bool = False


def prepare_rtf(data: bytes) -> tuple[bytes, Extras]:
    body: list[bytes] = []
    margins: list[tuple[str, list[bytes]]] = []
    deleted: list[list[bytes]] = [[]]
    groups = [_Group(body)]
    for match in _TOKEN.finditer(data):
        token, word, group = match[0], match[1], groups[-1]
        is_text = word in _TEXT_WORDS or not (word or token in (b"{", b"}", b"\\*"))
        if token == b"{":
            groups.append(replace(group, opens_margin=False))
        elif token == b"}" and groups[1:]:
            group = groups[-2] if groups.pop().opens_margin else group
        elif word and (margin := _MARGIN.fullmatch(word)):
            group.into.append(b"\\ignored " if group.into[-1:] == [b"\\*"] else b"")
            margins.append((_NAMES[margin[1] or word], []))
            group.into, group.opens_margin, group.deleted = margins[-1][1], True, False
            continue
        elif word in (b"deleted", b"plain"):
            group.deleted = word == b"deleted" and match[2] != b"0"
        if word in (b"super", b"nosupersub", b"plain"):
            group.raised = word == b"super"
        if is_text and group.deleted:
            deleted[-1].append(token)
            continue
        if is_text and token.strip() and deleted[-1]:
            deleted.append([])
        token = b"{\\uc0\\u%d }" % ord(TAB) if word == b"tab" else token
        group.into.append(
            b"[^%s]" % token.strip()
            if is_text and group.raised and token.strip().isdigit()
            else token
        )
    codepage = re.search(rb"\\ansicpg\d+", data[:500])
    opening = b"{\\rtf1\\ansi" + (codepage[0] if codepage else b"") + b" "

    def text(tokens: list[bytes]) -> str:
        return text_of(opening + b"".join(tokens) + b"\\par}", "rtf")

    extras = Extras(
        [(name, text(tokens)) for name, tokens in margins], [text(t) for t in deleted if t]
    )
    return b"".join(body), extras
