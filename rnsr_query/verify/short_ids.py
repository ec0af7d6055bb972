"""The short ids of one run: h1 for a hit, f1 for a printed figure, and c1 for a calculation."""

import ast
import re
from typing import Any

from rnsr_query.sql.safe import SafeSql
from rnsr_query.verify.calculating import Calculator
from rnsr_query.verify.evidence.cells import Tables
from rnsr_query.verify.evidence.documents import Documents
from rnsr_query.verify.evidence.piece import Evidence, unit_words
from rnsr_query.verify.quotes import Unverified
from rnsr_query.verify.result import Calculation, Citation
from rnsr_query.verify.statements.reads import trace
from rnsr_query.verify.statements.results import run_again
from rnsr_query.verify.statements.stored import StoredValues

MOST_FIGURES = 200  # in one listing
_ID = re.compile(r"[hfc]\d+")


class ShortIds:
    def __init__(self, safe: SafeSql, question: str, seconds: float) -> None:
        self._safe, self._question, self._seconds = safe, question, seconds
        self._ids: dict[tuple[str, Citation], str] = {}
        self._places: dict[str, Citation] = {}
        self.calculations: dict[str, Calculation] = {}

    def _id_of(self, letter: str, place: Citation) -> str:
        name = self._ids.setdefault((letter, place), f"{letter}{len(self._ids) + 1}")
        self._places[name] = place
        return name

    def of_hit(self, hit: dict[str, Any]) -> str:
        place = (hit[key] for key in ("doc_id", "page", "char_start", "char_end"))
        return self._id_of("h", Documents(self._safe.db).cite(*place))

    def resolved(self, quote: Any) -> Any:
        """The place of an id, or of a hit or figure that has one. A quote is left as it is."""
        name = _name_of(quote)
        if name and name not in self._places:
            raise Unverified(f"{name} is not the id of a hit or a figure")
        return self._places[name] if name else quote

    def as_quotes(self, quotes: list[Any]) -> list[Any]:
        """A figure is quoted with its whole line. A calculation is evidence without being named."""
        found, documents = [], Documents(self._safe.db)
        for quote in quotes:
            name = _name_of(quote) or " "
            if name in self.calculations:
                continue
            is_edited = isinstance(quote, dict) and name[0] == "h" and "text" in quote
            place = self.resolved(quote)
            if is_edited and quote["text"] != place.quote:
                place = quote
            found.append(documents.whole_line(place) if name[0] == "f" else place)
        return found

    def figures(self, source: Any) -> list[dict[str, Any]]:
        """Those that a SELECT reads, or that a hit or a quote has."""
        documents = Documents(self._safe.db)
        if isinstance(source, str) and re.match(r"(?is)\s*(?:select|with)\b.*\bfrom\b", source):
            rows = run_again(self._safe, source, self._seconds)
            stored = StoredValues(documents, Tables(documents))
            reads = trace(self._safe, source, rows, self._seconds).reads
            pieces = [stored.evidence(read) for read in reads if isinstance(read.value, float)]
        else:
            pieces = Calculator(documents, Tables(documents)).figures_in(self.resolved(source))
        printed = {piece.place: piece for piece in pieces if piece.place and piece.place.quote}
        if len(printed) > MOST_FIGURES:
            raise Unverified(f"that is {len(printed):,} figures; ask for at most {MOST_FIGURES}")
        return [self._described(place, piece) for place, piece in printed.items()]

    def _described(self, place: Citation, piece: Evidence) -> dict[str, Any]:
        return {
            "id": self._id_of("f", place),
            "label": piece.label,
            "value": piece.value,
            "unit": unit_words(piece),
            "doc_id": place.doc_id,
            "page": place.page,
        }

    def calc(self, expression: str, operands: dict[str, Any]) -> dict[str, Any]:
        """An id may also be written in the expression itself."""
        places: dict[str, Any] = {}

        def written_out(match: re.Match[str]) -> str:
            given = operands.get(match[0], match[0] if _ID.fullmatch(match[0]) else None)
            if earlier := self.calculations.get(_name_of(given) or ""):
                names = {operand.name: f"{match[0]}_{operand.name}" for operand in earlier.operands}
                places.update({names[operand.name]: operand.place for operand in earlier.operands})
                return f"({_renamed(earlier.expression, names)})"
            if isinstance(given, int | float):
                raise Unverified(f"{match[0]}= takes the id of a figure, and not a typed number")
            if given is not None:
                places[match[0]] = self.resolved(given)
            return match[0]

        expression = re.sub(r"(?<![\w.])[^\W\d]\w*", written_out, expression)
        documents = Documents(self._safe.db)
        calculator = Calculator(documents, Tables(documents), self._question)
        calculation, _ = calculator.calculate(expression, places)
        known = (name for name, made in self.calculations.items() if made == calculation)
        name = next(known, f"c{len(self.calculations) + 1}")
        self.calculations[name] = calculation
        return {"id": name, "value": calculation.value, "unit": calculation.unit}


def _name_of(given: Any) -> str | None:
    name = given.get("id") if isinstance(given, dict) else given
    return name if isinstance(name, str) and _ID.fullmatch(name) else None


def _renamed(expression: str, names: dict[str, str]) -> str:
    tree = ast.parse(expression.strip(), mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
    return ast.unparse(tree)
