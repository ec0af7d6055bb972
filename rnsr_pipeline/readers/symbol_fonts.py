"""What the characters of a symbol font show: in Symbol, "m" is "µ"."""

from functools import cache

_PRIVATE_USE = 0xF000  # Office stores a symbol either as its code, or as this plus its code
# Adobe's encoding of the font. The pieces of tall brackets, from 0xE6, are left out.
_SYMBOL = dict(
    enumerate(
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
        "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
        0x20,
    )
) | dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xA0))
# Of the picture fonts, only the boxes, ticks, bullets and arrows that documents use as signs.
_FONTS = {
    "symbol": _SYMBOL | {0xF1: "〉", 0xF2: "∫"},
    "wingdings": {
        0x4A: "☺", 0x4C: "☹", 0x6C: "●", 0x6E: "■", 0x6F: "☐", 0x70: "☐", 0x71: "☐", 0x72: "☐",
        0x78: "☒", 0x9F: "•", 0xA1: "○", 0xA7: "▪", 0xA8: "☐", 0xD8: "➢", 0xDF: "←", 0xE0: "→",
        0xE8: "→", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑",
    },
    "wingdings 2": {0x4F: "✗", 0x50: "✓", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"},
    "webdings": {0x61: "✓", 0x72: "✗"},
}  # fmt: skip
NAME_PATTERN = "Symbol|Wingdings|Webdings"  # to search a file for, before looking closely


def symbol_font(name: str | None) -> str:
    """The font's name if it is a symbol font, and otherwise nothing."""
    name = (name or "").strip(" '\"").lower()
    return name if name in _FONTS else ""


def in_unicode(text: str, font: str | None) -> str:
    return text.translate(_table(name)) if (name := symbol_font(font)) else text


@cache
def _table(font: str) -> dict[int, str]:
    shown = _FONTS[font]
    return shown | {_PRIVATE_USE + code: character for code, character in shown.items()}


def check_box(is_checked: bool) -> str:
    return "☒" if is_checked else "☐"
