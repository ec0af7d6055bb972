"""Reasoning that a server left in a reply's text."""

import re

_NAME = "(?:think|thinking|thought)"
_OPENING = re.compile(rf"<{_NAME}>|\[THINK\]")
# A tag that follows a quotation mark is being mentioned, in code or in prose.
_CLOSING = re.compile(rf"""(?<!['"`])</{_NAME}>|(?<=['"`])</{_NAME}>(?!['"`])|\[/THINK\]""")
_BLOCK = re.compile(rf"(?ms)^[ \t]*(?:{_OPENING.pattern}).*?(?:(?:{_CLOSING.pattern})\s*|\Z)")


def without_thinking(text: str) -> str:
    """A block that never closes runs to the end, and one that never opens is from the start.

    The opening tag is absent when the server's chat template has put it in the prompt.
    """
    closing = _CLOSING.search(text)
    if closing and not _OPENING.search(text, 0, closing.start()):
        text = text[closing.end() :].lstrip()
    answer, blocks = _BLOCK.subn("", text)
    return answer.lstrip() if blocks else answer
