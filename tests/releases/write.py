"""Write a small home with all that a user can store: `python -m tests.releases.write OUT`."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.documents import PROSE, Pdf, bill, scan
from tests.model_server import ModelServer, cell, items_in, typed

SETTINGS = """\
vision_model = "eyes"
summary_model = "writer"
embed_model = "vectors"

[corpora.case]
paths = ["drive"]
"""
LETTER = (
    "Dear Sirs,\n\nThe tenant may terminate on ninety days' notice.\n\n"
    + f"{PROSE.capitalize()}.\n\n" * 10
    + "Diesel is charged at cost.\n"
)
ANNOTATED = {
    "f_invoice": "cost",
    "t_budget_001": "cost",
    "chunks": "topic",
    "documents": "theme",
}
QUOTE = "The tenant may terminate on ninety days' notice."
FUEL = "SELECT SUM(amount) FROM f_invoice WHERE cost = 'fuel'"


def budget():
    """A table under a header of two levels, with one wrong total."""
    pdf = Pdf().text(60, 60, "Budget for the depot")
    for centre, year in ((275, "2023"), (455, "2024")):
        pdf.text(centre, 100, year, align="centre").rule(centre - 65, 104, centre + 65, 104)
    rows = [
        ["Line", "Planned", "Spent", "Planned", "Spent"],
        ["Diesel", "410.00", "395.20", "450.00", "462.75"],
        ["Wages", "820.00", "833.10", "860.00", "851.40"],
        ["Repairs", "130.00", "118.65", "140.00", "171.30"],
        ["Total", "1,360.00", "1,346.95", "1,450.00", "1,585.45"],
    ]
    return pdf.rows(118, rows, xs=(60, 250, 340, 430, 520)).bytes()


def files():
    return {
        "invoice-1.csv": b"Description,Quantity,Amount\nDiesel,2,120.50\nPens,10,7.25\n",
        "invoice-2.csv": b"Description,Quantity,Amount\nDiesel,1,61.75\nPaper,4,18.00\n",
        "invoice-3.csv": b"Description,Quantity,Amount\nToner,1,44.90\nStamps,12,10.20\n",
        "bill.pdf": bill("390.85"),
        "budget.pdf": budget(),
        "letter.txt": LETTER.encode(),
        "signature.pdf": scan(),
    }


def reply(request):
    """What each model says, but for the root model's cells."""
    if request["model"] == "vectors":
        vectors = [[float("terminat" in text or "quit" in text), 0.1] for text in request["input"]]
        data = [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]
        return {"data": data, "usage": None}
    if request["model"] == "writer":
        return typed(subject="A paper of the depot", holds="Terms or costs", not_about="Zebras")
    if request["model"] == "eyes":
        return "Signed in May"
    kinds = {n: "fuel" if "Diesel" in text else "other" for n, text in items_in(request).items()}
    return typed(items=[{"id": n, "value": kind} for n, kind in kinds.items()])


def annotation(relation, column, prompt="Is it about fuel?"):
    arguments = f"{relation!r}, {column!r}, {prompt!r}, labels=['fuel', 'other']"
    return f"print(semantic_annotate({arguments}))"


def rnsr(*arguments, cells=""):
    command = [Path(sys.executable).with_name("rnsr"), *arguments]
    return subprocess.run(
        command, input=cells, stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout


def annotate():
    for relation, column in ANNOTATED.items():
        assert "'failed': 0" in rnsr("repl", "case", cells=annotation(relation, column))
    rnsr("search", "case", "quit", "--rung", "4")


def review():
    rnsr("review", "case", "t_budget_001", "--accept", "--by", "auditor", "--note", "their slip")
    grid = Path("grid.csv")
    rnsr("review", "case", "t_bill_001", "--template", grid)
    grid.write_bytes(grid.read_bytes().replace(b"40.10", b"60.10"))
    rnsr("review", "case", "t_bill_001", "--grid", grid, "--by", "auditor")
    grid.unlink()


def edit_line():
    lines = Path("lines.csv")
    rnsr("outline", "case", "--export", lines)
    rows = list(csv.DictReader(lines.read_text("utf-8-sig").splitlines()))
    (row,) = (row for row in rows if row["path"] == "letter.txt")
    with lines.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row, (row | {"line": "How to end the lease"}).values()])
    rnsr("outline", "case", "--import", lines)
    lines.unlink()


def ask(model):
    """The cells print no id of a chunk or section, as those may change."""
    model.script = [
        cell("print(llm_query('How much notice? ' + doc['letter'][:60]))"),
        "Ninety days",
        cell(f"print(db.execute({FUEL!r}).fetchall(), search('terminate', rung=2)[0]['path'])"),
        cell(f"FINAL('Ninety days; fuel cost 182.25', quotes=[{QUOTE!r}], sql={FUEL!r})"),
    ]
    answer = rnsr("query", "case", "What is the notice, and what did fuel cost?", "--json")
    Path("answer.json").write_text(answer, encoding="utf-8")
    shutil.copy(json.loads(answer)["trajectory"], "trajectory.jsonl")

    Path("questions.csv").write_text("question\nWhat is the notice?\nWhat is the bill?\n")
    model.script = [
        cell(
            f"FINAL('Ninety days', quotes=[{QUOTE!r}], q=1)\n"
            "FINAL('390.85', sql='SELECT SUM(amount) FROM t_bill_001', q=2)"
        )
    ]
    rnsr("answer-csv", "--corpus", "case", "--questions", "questions.csv", "--output", "results")


def prune():
    for folder in ("data/corpora/case/earlier", "cache/trajectories"):
        shutil.rmtree(folder)
    for pattern in ("index-*.db", "lock", "*.lock"):
        for path in list(Path().rglob(pattern)):
            path.unlink()


def write(home):
    (home / "drive").mkdir(parents=True)
    os.chdir(home)
    for name, content in files().items():
        Path("drive", name).write_bytes(content)
    Path("rnsr.toml").write_text(SETTINGS)
    for name in list(os.environ):
        if name.startswith(("RNSR_", "OPENAI_", "DAGSTER_")):
            del os.environ[name]
    with ModelServer() as model:
        model.otherwise = reply
        os.environ.update(
            RNSR_CACHE_DIR=str(home / "cache"),
            RNSR_DATA_DIR=str(home / "data"),
            RNSR_ROOT_MODEL="scripted",
            OPENAI_BASE_URL=model.url,
        )
        rnsr("ingest", "--corpus", "case")
        annotate()
        review()
        edit_line()
        ask(model)
    prune()


if __name__ == "__main__":
    write(Path(sys.argv[1]).absolute())
