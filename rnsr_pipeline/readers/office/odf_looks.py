"""Struck-out text, hidden text, symbol fonts and form controls in an OpenDocument file."""

from functools import cache
from typing import Any

from rnsr_pipeline.readers.symbol_fonts import check_box, symbol_font
from rnsr_pipeline.readers.unseen import PLAIN, Look

Properties = dict[str, str]
_FILLS = {"background-color", "fill-color"}
_NO_FILL = ("", "transparent", "#ffffff")


def attribute(element: Any, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


@cache
def local(name: str) -> str:
    return name.rpartition("}")[2]


def is_filled(properties: Any) -> bool:
    return any(attribute(properties, fill).lower() not in _NO_FILL for fill in _FILLS)


class Looks:
    """`roots` are the parts that define styles. Of two with one name, the later is used."""

    def __init__(self, roots: list[Any], has_plain_paper: bool) -> None:
        self._fonts = {
            attribute(font, "name"): symbol_font(attribute(font, "font-family"))
            for root in roots
            for font in root.iterfind("{*}font-face-decls/*")
        }
        self._styles = {
            attribute(style, "name"): style
            for root in roots
            for style in root.iterfind("*/{*}style")
        }
        self._has_plain_paper = has_plain_paper
        self._resolved: dict[str, Properties] = {}
        self._looks: dict[str, Look] = {}

    def properties(self, name: str) -> Properties:
        if name not in self._resolved:
            self._resolved[name] = {}  # a style may be its own ancestor
            if (style := self._styles.get(name)) is not None:
                own = {local(key): value for part in style for key, value in part.items()}
                if any(map(is_filled, style)):
                    own["filled"] = "true"
                if "font-family" in own:
                    own["font-name"] = own["font-family"]
                self._resolved[name] = self.properties(attribute(style, "parent-style-name")) | own
        return self._resolved[name]

    def master_page(self, name: str) -> str:
        return attribute(self._styles.get(name, {}), "master-page-name")

    def of_style(self, name: str) -> Look:
        if name not in self._looks:
            self._looks[name] = self.look(self.properties(name))
        return self._looks[name]

    def look(self, properties: Properties) -> Look:
        font = properties.get("font-name", "")
        is_white = properties.get("color", "").lower() == "#ffffff" and "filled" not in properties
        lines = [properties.get(f"text-line-through-{aspect}") for aspect in ("style", "type")]
        return Look(
            self._fonts.get(font) or symbol_font(font),
            "none" not in lines and any(lines),
            properties.get("display") == "none" or (is_white and self._has_plain_paper),
        )

    def any_in(self, element: Any) -> bool:
        """Whether anything within it is formatted so that `apply` would change it."""
        names = set(element.xpath(".//@*[local-name() = 'style-name']", smart_strings=False))
        return any(self.of_style(name) != PLAIN for name in names) or element.xpath(
            "boolean(.//@*[local-name() = 'display' and . = 'none' or local-name() = 'is-hidden'])"
        )

    def apply(self, element: Any, inherited: Properties) -> None:
        """Mark the text within an element."""
        properties = inherited | self.properties(attribute(element, "style-name"))
        is_switched_off = attribute(element, "display") == "none" or any(
            attribute(field, "is-hidden") == "true"
            for field in (element, *element.iterchildren("{*}hidden-paragraph"))
        )
        if is_switched_off or inherited.get("display") == "none":
            properties["display"] = "none"
        look = self.look(properties)
        element.text = element.text and look.applied_to(element.text)
        for child in element.iterchildren("{*}*"):
            self.apply(child, properties)
            child.tail = child.tail and look.applied_to(child.tail)


def show_controls(root: Any) -> None:
    """Write the state of each check box, list and text field after its place in the text."""
    for field in root.iter("{*}fieldmark"):
        values = [(attribute(part, "name"), attribute(part, "value")) for part in field]
        entries = [value for name, value in values if name == "Dropdown_ListEntry"]
        shown = "".join(entries[int(dict(values).get("Dropdown_Selected") or 0) :][:1])
        if attribute(field, "type").endswith("FORMCHECKBOX"):
            shown = check_box(("Checkbox_Checked", "true") in values)
        field.tail = shown + (field.tail or "")
    states = control_states(root)
    for place in root.iter("{*}control"):
        place.tail = f" {states.get(attribute(place, 'control'), '')} {place.tail or ''}"


def control_states(root: Any) -> dict[str, str]:
    """What each control of a form shows, by its id."""
    states = {}
    for control in (child for form in root.iter("{*}form") for child in form):
        if local(control.tag) in ("checkbox", "radio"):
            state = attribute(control, "current-state") or attribute(control, "current-selected")
            shown = f"{check_box(state in ('checked', 'true'))} {attribute(control, 'label')}"
        else:
            chosen = [
                option for option in control if attribute(option, "current-selected") == "true"
            ]
            labels = ", ".join(attribute(option, "label") for option in chosen)
            shown = labels or attribute(control, "current-value")
        states[attribute(control, "id")] = shown.strip()
    return states
