"""The contract and the letters. A line that starts with # is a heading."""

from examples.generator import suppliers

CUSTOMER, SUPPLIER = suppliers.CUSTOMER.name, suppliers.HARBOURLINE.name


def agreement(title: str, dated: str, days: str, cap: str, closing: str) -> list[str]:
    return [
        f"# {title}",
        f"Date: {dated}",
        f'This agreement is between {SUPPLIER} ("the Supplier") and {CUSTOMER} ("the Customer").',
        "# 1. Services",
        "1.1 The Supplier shall provide plant, materials and labour for the renewal of the Eastmoor"
        " sidings, as the Customer orders them in writing from time to time.",
        "# 2. Charges and payment",
        "2.1 The Supplier shall invoice its charges at the rates in force, with VAT added.",
        f"2.2 The Customer shall pay each invoice within {days} days of its date.",
        "2.3 Late payments bear interest at 4% a year above the Bank of England base rate.",
        "# 3. Liability",
        f"3.1 The Supplier's total liability under this agreement is limited to {cap}.",
        "3.2 Nothing in this agreement limits liability for death, personal injury or fraud.",
        "# 4. Termination",
        "4.1 Either party may end this agreement by giving ninety days' written notice.",
        "4.2 The Supplier may suspend the services while any undisputed invoice is overdue.",
        "# 5. Governing law",
        "5.1 This agreement is governed by the law of England and Wales.",
        closing,
    ]


SIGNED = "Signed for and on behalf of each party by its authorised director."
CONTRACTS = {
    "services-agreement-signed": agreement(
        "Plant Services Agreement", "15 January 2024", "30", "£500,000", SIGNED
    ),
    "services-agreement-draft": agreement(
        "Plant Services Agreement (DRAFT, subject to contract)",
        "4 December 2023",
        "60",
        "£250,000",
        "This draft has not been signed, and binds neither party.",
    ),
    "amendment-1": [
        "# Amendment No. 1 to the Plant Services Agreement",
        "Date: 3 June 2024",
        "1. In clause 2.2, the period for payment is changed from 30 days to 45 days.",
        "2. In clause 3.1, the limit of liability is raised to £600,000.",
        "3. The agreement of 15 January 2024 otherwise continues unchanged.",
        SIGNED,
    ],
    "amendment-2": [
        "# Amendment No. 2 to the Plant Services Agreement",
        "Date: 18 November 2024",
        "1. Clause 3.1, as amended, is replaced by: \"The Supplier's total liability under this"
        ' agreement is limited to £750,000."',
        "2. The agreement of 15 January 2024, as amended, otherwise continues unchanged.",
        SIGNED,
    ],
}

LETTERS = {
    "2024-11-04-dispute.txt": f"""From: Accounts Payable, {CUSTOMER}
To: Credit Control, {SUPPLIER}
Date: 4 November 2024

We dispute invoice HP-1022. The site diary does not support the number of road-rail
shifts that it charges, and we will not pay it until we have seen the timesheets.
""",
    "2025-05-30-demand.md": f"""# Letter before action

From: Credit Control, {SUPPLIER}
To: The Directors, {CUSTOMER}
Date: 30 May 2025

Several invoices remain unpaid after the period that clause 2.2, as amended, allows.
The timesheets for invoice HP-1022 were sent to you on 12 November 2024.

Unless we are paid in full by 20 June 2025, we will suspend the services under clause 4.2.
""",
}
