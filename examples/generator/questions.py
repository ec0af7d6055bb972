"""Questions about the matter. Answers come from the ledger, never from a corpus."""

from typing import Any

from examples.generator.ledger import Invoice, Remittance


def invoice_path(invoice: Invoice) -> str:
    return f"invoices/invoice-{invoice.number}.pdf"


def remittance_path(remittance: Remittance) -> str:
    return f"remittances/remittance-{remittance.number}.pdf"


def make_questions(invoices: list[Invoice], remittances: list[Remittance]) -> list[dict[str, Any]]:
    paid = [invoice for remittance in remittances for invoice in remittance.invoices]
    unpaid = [invoice for invoice in invoices if invoice not in paid]
    surveyed = [i for i in invoices if any(n.description == "Total station hire" for n in i.lines)]
    in_2025 = [invoice for invoice in invoices if invoice.issued.year == 2025]
    advices = list(map(remittance_path, remittances))
    with_field = "FROM f_invoice_lines JOIN fields ON doc_id = _doc_id AND name ="
    not_paid = "text NOT IN (SELECT invoice_no FROM f_remittance)"
    sums = [
        (
            "What do all the invoices add up to, before VAT?",
            sum(invoice.net for invoice in invoices),
            "SELECT SUM(amount) FROM f_invoice_lines",
            list(map(invoice_path, invoices)),
        ),
        (
            "What do the unpaid invoices add up to, before VAT?",
            sum(invoice.net for invoice in unpaid),
            f"SELECT SUM(amount) {with_field} 'invoice_no' WHERE {not_paid}",
            list(map(invoice_path, unpaid)) + advices,
        ),
        (
            "How many invoices are unpaid?",
            len(unpaid),
            f"SELECT COUNT(DISTINCT _doc_id) {with_field} 'invoice_no' WHERE {not_paid}",
            list(map(invoice_path, unpaid)) + advices,
        ),
        (
            "How much has the customer paid in all?",
            sum(invoice.gross for invoice in paid),
            "SELECT SUM(amount_paid) FROM f_remittance",
            advices,
        ),
        (
            "How much was charged for total station hire, before VAT?",
            sum(
                n.amount for i in surveyed for n in i.lines if n.description == "Total station hire"
            ),
            "SELECT SUM(amount) FROM f_invoice_lines WHERE description = 'Total station hire'",
            list(map(invoice_path, surveyed)),
        ),
        (
            "How much was invoiced in 2025, before VAT?",
            sum(invoice.net for invoice in in_2025),
            f"SELECT SUM(amount) {with_field} 'invoice_date' WHERE date LIKE '2025-%'",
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
        *({"question": q, "answer": str(a), "sql": sql, "evidence": e} for q, a, sql, e in sums),
        *({"question": q, "answer": a, "evidence": [path]} for q, a, path in lookups),
        {"question": "Who insures the supplier?", "answer": None, "evidence": []},
    ]
