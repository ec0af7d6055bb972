"""Speed on generated drives."""

import shutil
from pathlib import Path

from benchmarks import inputs
from benchmarks.timing import RNSR, measure, median_seconds, report, typical
from rnsr_pipeline.publish.fingerprint import fingerprint
from rnsr_pipeline.publish.target import Target
from rnsr_query import Corpus, Settings
from tests.model_server import ModelServer, cell

MATTER = Path(__file__).parents[1] / "examples" / "matter"


def _made(scratch: Path, write, count: int) -> Path:
    """Kept in the scratch folder, since making some takes longer than reading them."""
    folder = scratch / f"{write.__name__}-{count}"
    if not folder.exists():
        (draft := folder.with_suffix(".draft")).mkdir()
        write(draft, count)
        draft.rename(folder)
    return folder


def _ingest(folder: Path):
    corpus = folder.with_suffix(".db")
    corpus.unlink(missing_ok=True)
    return measure([RNSR, "ingest", folder, "-o", corpus, "--strict"])


def shapes(scratch: Path) -> None:
    """Each also at a quarter of its size, to show how time grows."""
    for name, write, count in (
        ("small files in seven formats", inputs.write_mixed, 1_000),
        ("tiny text files", inputs.write_tiny, 10_000),
        ("pages in one PDF", inputs.write_long_pdf, 2_000),
        ("rows of 10 columns", inputs.write_workbook, 200_000),
        ("columns of 500 rows", inputs.write_wide_sheet, 560),
        ("lines in one text file", inputs.write_long_text, 1_000_000),
        ("pages of 50,000 strokes", inputs.write_drawings, 20),
    ):
        whole, quarter = (_ingest(_made(scratch, write, size)) for size in (count, count // 4))
        report(f"{count:,} {name}", str(whole), f"a quarter of it: {quarter.seconds:.1f} s")
    pdf, corpus = MATTER / "invoices" / "invoice-HP-1001.pdf", scratch / "one.db"
    seconds = median_seconds(
        lambda: corpus.unlink(missing_ok=True) or measure([RNSR, "ingest", pdf, "-o", corpus])
    )
    report("one small PDF, whole process", f"{seconds:.2f} s")


def scale(scratch: Path) -> None:
    costs = []
    for count in (5_000, 50_000):
        folder = _made(scratch, inputs.write_office, count)
        path, cache = folder.with_suffix(".db"), folder.with_suffix(".cache")
        command = [RNSR, "ingest", folder, "-o", path, "--strict"]
        shutil.rmtree(cache, ignore_errors=True)
        path.unlink(missing_ok=True)
        costs.append(measure(command, cache))
        report(
            f"{count:,} documents with a table each",
            str(costs[-1]),
            f"{costs[-1].seconds / costs[0].seconds:.1f}x the first",
        )
        report("  unchanged", str(measure(command, cache)))
        path.unlink()
        size = sum(file.stat().st_blocks for file in cache.rglob("*")) * 512 / 1e6
        report("  published again", str(measure(command, cache)), f"from a store of {size:.0f} MB")
        report("  opening it", f"{median_seconds(lambda path=path: Corpus(path).close()):.3f} s")
        with Corpus(path) as corpus:
            family = corpus.manifest["families"][0]
            table, question = corpus.sql(
                "SELECT table_name, path FROM source_tables JOIN documents USING (doc_id)"
                " ORDER BY table_id DESC LIMIT 1"
            ).rows[0]
            lines = max(step["lines"] for step in corpus.route(question, settings=Settings()).steps)
            routing = median_seconds(
                lambda c=corpus, q=question: c.route(q, settings=Settings()), 3
            )
            report("  routing", f"{routing:.2f} s", f"at most {lines} lines a level")
        for name, arguments in {
            "search": ["search", path, f"What is the total of invoice {question}?"],
            f"a sum over {family['tables']:,} tables": [
                "sql",
                path,
                f"SELECT SUM(amount) FROM {family['family']}",
            ],
            "a sum over the last table": ["sql", path, f"SELECT SUM(amount) FROM {table}"],
        }.items():
            report(
                f"  {name}, whole process",
                f"{typical([RNSR, *arguments], 5):.2f} s",
            )


def sensor(scratch: Path) -> None:
    target = Target([_made(scratch, inputs.write_tiny, 100_000)], scratch / "unused.db", Settings())
    report(
        "a sensor's look at 100,000 files",
        f"{median_seconds(lambda: fingerprint(target), 3):.2f} s",
    )


def loop(scratch: Path) -> None:
    """Against a server that answers at once, so all the time is ours."""
    measure([RNSR, "ingest", MATTER, "-o", corpus := scratch / "matter.db"])
    final = cell("FINAL('£285,760.54', sql='SELECT SUM(amount_paid) FROM f_remittance')")
    with ModelServer() as server:
        variables = {
            "OPENAI_BASE_URL": server.url,
            "RNSR_ROOT_MODEL": "gpt-4o",
            "RNSR_MAX_TURNS": "200",
            "OPENAI_API_KEY": "none",
        }

        def ask(cells: int) -> None:
            server.script = [
                *(cell(f"print({n}, db.execute('SELECT 1').fetchone())") for n in range(cells)),
                final,
            ]
            measure([RNSR, "query", corpus, "How much was paid?"], scratch / "asking", **variables)

        one, many = (median_seconds(lambda cells=cells: ask(cells), 5) for cells in (0, 19))
    report(
        "a question, whole process",
        f"{one:.2f} s",
        f"each further turn and cell {1e3 * (many - one) / 19:.0f} ms",
    )
