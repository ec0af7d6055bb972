"""Hidden text, white text and symbol fonts in a DOCX file. anydoc finds the struck-out text."""

import re
import zipfile
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from rnsr_pipeline.readers.office.package import read_xml
from rnsr_pipeline.readers.office.package_text import TRUE
from rnsr_pipeline.readers.symbol_fonts import symbol_font
from rnsr_pipeline.readers.unseen import PLAIN, Look

_STYLES = "word/styles.xml"
_TELLING = (b"vanish", b"Symbol", b"dings")
_WHITE = re.compile("(?i)ffffff")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def value_of(element: Any, name: str = "val") -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def is_on(element: Any) -> bool:
    return value_of(element) in ("", *TRUE)


class Looks:
    def __init__(self, package: zipfile.ZipFile) -> None:
        self._package = package

    @cached_property
    def _styles_matter(self) -> bool:
        source = self._package.read(_STYLES) if _STYLES in self._package.NameToInfo else b""
        return any(word in source for word in _TELLING)

    @cached_property
    def _styles(self) -> dict[str, Any]:
        styles = read_xml(self._package, _STYLES) if _STYLES in self._package.NameToInfo else ()
        return {value_of(style, "styleId"): style for style in styles}

    def apply(self, root: Any) -> bool:
        """Mark the text of a part. Returns whether any was changed."""
        runs, is_changed = self._runs_that_may_differ(root), False
        has_backdrop = next(root.iter("{*}background", "{*}anchor", "{*}pict"), None) is not None
        for run in runs:
            if (look := self._look(run, has_backdrop)) != PLAIN:
                for node in run.iterchildren("{*}t"):
                    node.text, is_changed = look.applied_to(node.text or ""), True
                    node.set(_XML_SPACE, "preserve")
        return is_changed

    def _runs_that_may_differ(self, root: Any) -> list[Any]:
        settings = [
            *root.iter("{*}vanish"),
            *(color for color in root.iter("{*}color") if _WHITE.match(value_of(color))),
            *(font for font in root.iter("{*}rFonts") if symbol_font(value_of(font, "ascii"))),
        ]
        if (uses := list(root.iter("{*}rStyle", "{*}pStyle"))) and self._styles_matter:
            names = set(map(value_of, uses))
            telling = {name for name in names if _look_of(list(self._chain(name))) != PLAIN}
            settings += [use for use in uses if value_of(use) in telling]
        owners = (setting.getparent().getparent() for setting in settings)
        return list(dict.fromkeys(run for owner in owners for run in owner.iter("{*}r")))

    def _chain(self, name: str) -> Iterator[Any]:
        """A style, and those that it is based on."""
        met = set()
        while name in self._styles and name not in met:
            met.add(name)
            yield (style := self._styles[name])
            name = "".join(map(value_of, style.iterfind("{*}basedOn")))

    def _formatting(self, element: Any, style: str) -> list[Any]:
        """The element and its styles, the strongest first."""
        names = map(value_of, element.iterfind(f"*/{{*}}{style}"))
        return [element, *(found for name in names for found in self._chain(name))]

    def _look(self, run: Any, has_backdrop: bool) -> Look:
        paragraph = next(run.iterancestors("{*}p"), run)
        sources = self._formatting(run, "rStyle") + self._formatting(paragraph, "pStyle")
        look = _look_of(sources)
        is_white = any(_WHITE.match(value_of(color)) for color in run.iterfind("{*}rPr/{*}color"))
        if is_white and not (has_backdrop or self._may_be_shaded(run, sources)):
            return look._replace(is_hidden=True)
        return look

    def _may_be_shaded(self, run: Any, sources: list[Any]) -> bool:
        for table in run.iterancestors("{*}tbl"):
            if any(_has_fill(s.iter("{*}shd")) for s in self._formatting(table, "tblStyle")[1:]):
                return True
        return any(
            _has_fill(source.iterfind("*/{*}shd")) or source.find("{*}rPr/{*}highlight") is not None
            for source in (*sources, *run.iterancestors("{*}tc", "{*}tr", "{*}tbl"))
        )


def _has_fill(shadings: Iterator[Any]) -> bool:
    return any(
        value_of(shading, "fill").lower() not in ("", "auto", "ffffff")
        or value_of(shading) not in ("", "clear", "nil")
        for shading in shadings
    )


def _look_of(sources: list[Any]) -> Look:
    fonts = (value_of(f, "ascii") for s in sources for f in s.iterfind("{*}rPr/{*}rFonts"))
    hidden = (is_on(found) for source in sources for found in source.iterfind("{*}rPr/{*}vanish"))
    return Look(symbol_font(next(filter(None, fonts), "")), is_hidden=next(hidden, False))
