"""Scores as text."""

from tests.generator.scoring import OUTCOMES, Score, cell_share, count


def summary(scores: list[Score]) -> str:
    """The counts overall, by format and by feature."""
    formats = sorted({score.sample.format for score in scores})
    features = sorted({feature for score in scores for feature in score.sample.features})
    blocks = [
        [line("", ["tables", *OUTCOMES, "cells"]), counts("overall", scores)],
        [counts(name, [s for s in scores if s.sample.format == name]) for name in formats],
        [counts(name, [s for s in scores if name in s.sample.features]) for name in features],
    ]
    return "\n\n".join("\n".join(block) for block in blocks)


def misses(scores: list[Score]) -> str:
    """Each table whose sum or cells are not right."""
    return "\n".join(
        describe(score)
        for score in scores
        if score.sum.outcome != "right" or score.right_cells < score.cells
    )


def describe(score: Score) -> str:
    sample, result = score.sample, score.sum
    lines = [
        f"{result.outcome}: seed {sample.seed}, {sample.name}, {result.heading!r}: wanted"
        f" {result.wanted}, got {result.got}; {score.right_cells} of {score.cells} cells",
        " ".join(sorted(sample.features)),
        result.said,
    ]
    return "\n    ".join(filter(None, lines))


def counts(name: str, scores: list[Score]) -> str:
    outcomes = [count(scores, outcome) for outcome in OUTCOMES]
    return line(name, [len(scores), *outcomes, f"{cell_share(scores):.2%}"])


def line(name: str, figures: list) -> str:
    return f"{name:<24}" + "".join(f"{figure:>9}" for figure in figures)
