"""Write into an HTML page's text what a browser would show of it, and what it would not."""

import re
from contextlib import suppress
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag

from rnsr_pipeline.readers.symbol_fonts import NAME_PATTERN, check_box, symbol_font
from rnsr_pipeline.readers.unseen import PLAIN, Look

_HIDDEN = re.compile(
    r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|mso-hide\s*:\s*all"
    r"|opacity\s*:\s*0(?![.\d]))"
)
_NO_SIZE = re.compile(r"(?i)(?<![\w-])font-size\s*:\s*(0(?![.\d]))?")
_COLOUR = re.compile(r"(?i)(?<![\w-])color\s*:\s*([^;!]+)")
_WHITE = re.compile(r"(?i)\s*(?:white|#?(?:fff){1,2}|rgb\(255,\s*255,\s*255\))\s*")
_BACKGROUND = re.compile(r"(?i)background[\w-]*\s*:\s*([^;!]+)")
_FONT = re.compile(r"(?i)(?<![\w-])font-family\s*:\s*([^;,]+)")
_TELLING_RULE = re.compile(
    rf"{_HIDDEN.pattern}|line-through|font-size\s*:\s*0(?![.\d])"
    rf"|color\s*:\s*(?:white|#fff)|font-family\s*:\W*(?:{NAME_PATTERN})"
)
_STRUCK_TAGS, _NOT_TEXT = ("s", "del", "strike"), ("style", "script", "title")
_UNTYPED_INPUTS = ("hidden", "password", "submit", "button", "reset", "image", "file")


def with_styles_inlined(soup: BeautifulSoup) -> BeautifulSoup:
    """Each element gets the rules of the page's own style sheets, if any could matter."""
    if any(_TELLING_RULE.search(sheet.get_text()) for sheet in soup.find_all("style")):
        import css_inline

        with suppress(css_inline.InlineError):
            # Any other value of `link_tags` would fetch what the page links to, or forget it.
            return BeautifulSoup(css_inline.inline(str(soup), link_tags="keep"), "lxml")
    return soup


def show_controls(soup: BeautifulSoup) -> None:
    for control in soup.find_all(["input", "select"]):
        kind = str(control.get("type", "")).lower()
        if control.name == "select":
            chosen = control.select("option[selected]") or control.select("option", limit=1)
            shown = ", ".join(option.get_text(strip=True) for option in chosen)
        elif kind in ("checkbox", "radio"):
            shown = check_box(control.has_attr("checked"))
        else:
            shown = "" if kind in _UNTYPED_INPUTS else str(control.get("value", ""))
        control.name, control.string = "span", f" {shown} "


def mark_unseen(soup: BeautifulSoup) -> None:
    """White text is unseen unless there is a background, or a style sheet that was not read."""
    has_unread_rules = any(
        "stylesheet" in sheet.get_attribute_list("rel") or "background" in sheet.get_text()
        for sheet in soup.find_all(["link", "style"])
    )
    pending: list[tuple[Any, Look, dict[str, bool]]]
    pending = [(soup, PLAIN, {"on_white": not has_unread_rules})]
    while pending:
        element, look, state = pending.pop()
        if element.attrs or element.name in _STRUCK_TAGS:
            look, state = _styled(element, look, state)
        is_faint = state.get("has_no_size") or (state.get("is_white") and state["on_white"])
        shown = look._replace(is_hidden=True) if is_faint else look
        for child in list(element.children):
            if isinstance(child, Tag) and child.name not in _NOT_TEXT:
                pending.append((child, look, state))
            elif shown != PLAIN and type(child) is NavigableString and child.strip():
                child.replace_with(shown.applied_to(re.sub(r"\s+", " ", child)))


def _styled(element: Any, look: Look, state: dict[str, bool]) -> tuple[Look, dict[str, bool]]:
    """This takes the element's style away, or Docling would drop what it hides."""
    style, state = element.attrs.pop("style", ""), dict(state)
    is_hidden = element.attrs.pop("hidden", None) is not None or bool(_HIDDEN.search(style))
    element.attrs.pop("aria-hidden", None)
    for size in _NO_SIZE.finditer(style):
        state["has_no_size"] = bool(size[1])
    for colour in filter(None, [element.get("color"), *_COLOUR.findall(style)]):
        state["is_white"] = bool(_WHITE.fullmatch(colour))
    for fill in [element.get("bgcolor"), element.get("background"), *_BACKGROUND.findall(style)]:
        state["on_white"] &= not fill or bool(_WHITE.fullmatch(fill))
    fonts = list(filter(None, [element.get("face"), *_FONT.findall(style)]))
    return Look(
        symbol_font(fonts[-1]) if fonts else look.symbol_font,
        look.is_struck or element.name in _STRUCK_TAGS or "line-through" in style,
        look.is_hidden or is_hidden,
    ), state
