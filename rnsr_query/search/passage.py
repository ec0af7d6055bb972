"""The part of a hit that is worth showing."""

from rnsr_query.search.hits import Hit
from rnsr_query.search.terms import terms_of

PASSAGE_LENGTH = 400


def best_passage(hit: Hit, question: str) -> tuple[int, int, str]:
    """The few whole lines of a hit that hold most of the question's words: range and text."""
    stems = [term[:5] for term in terms_of(question)]
    text = hit.text
    starts = [0] + [i + 1 for i in range(len(text) - 1) if text[i] == "\n" != text[i + 1]]

    def passage(start: int) -> str:
        piece = text[start : start + PASSAGE_LENGTH]
        if start + PASSAGE_LENGTH < len(text):
            piece = piece.rpartition("\n")[0] or piece.rpartition(" ")[0] or piece
        return piece.rstrip()

    def weight(start: int) -> tuple[int, int]:
        lines = passage(start).lower()
        return sum(s in lines for s in stems), sum(s in lines.partition("\n")[0] for s in stems)

    start = max(starts, key=weight)
    return hit.char_start + start, hit.char_start + start + len(passage(start)), passage(start)
