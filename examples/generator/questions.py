"""Questions about the matter. Answers come from the ledger, never from a corpus."""

from collections.abc import Callable
from decimal import Decimal
from operator import attrgetter
from typing import Any

from examples.generator.ledger import Ledger
from examples.generator.paths import invoice_path, remittance_path
from tests.generator.invoices import Invoice

NOT_PAID = "number NOT IN (SELECT invoice_no FROM f_remittance)"
HIRE = "Total station hire"


def by_currency(invoices: list[Invoice], figure: Callable[[Invoice], Decimal]) -> list[list[Any]]:
    sums: dict[str, Decimal] = {}
    for invoice in invoices:
        sign = -1 if invoice.kind == "credit_note" else 1
        sums[invoice.currency] = sums.get(invoice.currency, 0) + sign * figure(invoice)
    return [[currency, sums[currency]] for currency in sorted(sums)]


def sum_question(question: str, rows: list[list[Any]], sql: str, evidence: list[str]) -> dict:
    return {
        "question": question,
        "answer": " and ".join(" ".join(map(str, row)) for row in rows),
        "sql": sql,
        "rows": [[float(n) if isinstance(n, Decimal) else n for n in row] for row in rows],
        "evidence": evidence,
    }


def make_questions(ledger: Ledger) -> list[dict[str, Any]]:
    billed, unpaid = ledger.billed, ledger.unpaid
    open_invoices = [invoice for invoice in unpaid if invoice.kind == "invoice"]
    hired = [each for each in billed if any(line.description == HIRE for line in each.lines)]
    in_2025 = [invoice for invoice in billed if invoice.date.year == 2025]
    advices = list(map(remittance_path, ledger.remittances))
    net, gross = attrgetter("subtotal"), attrgetter("total")
    sums = [
        (
            "What do all the invoices add up to, before VAT and after credit notes?",
            by_currency(billed, net),
            "SELECT currency, SUM(subtotal) FROM invoices GROUP BY 1",
            list(map(invoice_path, billed)),
        ),
        (
            "What do the unpaid invoices add up to, with VAT and after credit notes?",
            by_currency(unpaid, gross),
            f"SELECT currency, SUM(total) FROM invoices WHERE {NOT_PAID} GROUP BY 1",
            list(map(invoice_path, unpaid)) + advices,
        ),
        (
            "How many invoices are unpaid?",
            [[len(open_invoices)]],
            f"SELECT COUNT(*) FROM invoices WHERE kind = 'invoice' AND {NOT_PAID}",
            list(map(invoice_path, open_invoices)) + advices,
        ),
        (
            "How much has the customer paid in all?",
            [[sum(map(gross, ledger.paid))]],
            "SELECT SUM(amount_paid) FROM f_remittance",
            advices,
        ),
        (
            "How much was charged for total station hire, before VAT?",
            [[sum(n.amount for each in hired for n in each.lines if n.description == HIRE)]],
            f"SELECT SUM(amount) FROM invoice_lines WHERE description = '{HIRE}'",
            list(map(invoice_path, hired)),
        ),
        (
            "How much was invoiced in 2025, before VAT and after credit notes?",
            by_currency(in_2025, net),
            "SELECT currency, SUM(subtotal) FROM invoices WHERE date LIKE '2025-%' GROUP BY 1",
            list(map(invoice_path, in_2025)),
        ),
    ]
    lookups = [
        ("What is the supplier's limit of liability now?", "£750,000", "contract/amendment-2.pdf"),
        (
            "How long does the customer now have to pay an invoice?",
            "45 days",
            "contract/amendment-1.pdf",
        ),
        (
            "How much notice ends the agreement?",
            "ninety days",
            "contract/services-agreement-signed.pdf",
        ),
        ("Which invoice does the customer dispute?", "HP-1022", "letters/2024-11-04-dispute.txt"),
    ]
    return [
        *(sum_question(*parts) for parts in sums),
        *({"question": q, "answer": a, "evidence": [path]} for q, a, path in lookups),
        {"question": "Who insures the supplier?", "answer": None, "evidence": []},
    ]
