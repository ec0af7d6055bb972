"""Write the matter, and beside it the questions, so that no corpus holds their answers."""

import json
import shutil
import sys
from pathlib import Path

from examples.generator.ledger import DISPUTED, make_ledger
from examples.generator.pages import invoice_pdf, prose, remittance_story, write_pdf
from examples.generator.paths import invoice_path, remittance_path
from examples.generator.questions import make_questions
from examples.generator.wording import CONTRACTS, LETTERS


def generate(folder: Path) -> None:
    matter, ledger = folder / "matter", make_ledger()
    for name, paragraphs in CONTRACTS.items():
        write_pdf(matter / "contract" / f"{name}.pdf", prose(paragraphs))
    for remittance in ledger.remittances:
        write_pdf(matter / remittance_path(remittance), remittance_story(remittance))
    letters = matter / "letters"
    letters.mkdir(exist_ok=True)
    for name, text in LETTERS.items():
        (letters / name).write_text(text, encoding="utf-8")
    (matter / "invoices").mkdir(exist_ok=True)
    for invoice in ledger.billed + ledger.not_billed:
        path = matter / invoice_path(invoice)
        path.write_bytes(invoice_pdf(invoice))
        if invoice.number == DISPUTED:
            shutil.copy(path, letters / f"enclosure-copy-of-{DISPUTED}.pdf")
    lines = [json.dumps(q, ensure_ascii=False) + "\n" for q in make_questions(ledger)]
    (folder / "matter-questions.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1])
