"""Write the matter, and beside it the questions, so that no corpus holds their answers."""

import json
import shutil
import sys
from pathlib import Path

from examples.generator.ledger import make_ledger
from examples.generator.pages import LAYOUTS, invoice_story, prose, remittance_story, write_pdf
from examples.generator.questions import invoice_path, make_questions, remittance_path
from examples.generator.wording import CONTRACTS, LETTERS


def generate(folder: Path) -> None:
    matter = folder / "matter"
    invoices, remittances = make_ledger()
    for name, paragraphs in CONTRACTS.items():
        write_pdf(matter / "contract" / f"{name}.pdf", prose(paragraphs))
    for index, invoice in enumerate(invoices):
        write_pdf(matter / invoice_path(invoice), invoice_story(invoice, index % len(LAYOUTS)))
    for remittance in remittances:
        write_pdf(matter / remittance_path(remittance), remittance_story(remittance))
    letters = matter / "letters"
    letters.mkdir(exist_ok=True)
    for name, text in LETTERS.items():
        (letters / name).write_text(text, encoding="utf-8")
    shutil.copy(matter / invoice_path(invoices[21]), letters / "enclosure-copy-of-HP-1022.pdf")
    lines = [
        json.dumps(q, ensure_ascii=False) + "\n" for q in make_questions(invoices, remittances)
    ]
    (folder / "matter-questions.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1])
