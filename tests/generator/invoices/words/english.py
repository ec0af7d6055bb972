"""English wording."""

WORDS = {
    "invoice": "Invoice|Invoice|Tax Invoice|Sales Invoice|Commercial Invoice",
    "receipt": "Receipt|Sales Receipt|Payment Receipt",
    "till_receipt": "Receipt|Sales Receipt",
    "credit_note": "Credit Note|Credit Memo",
    "order": "Purchase Order",
    "quotation": "Quotation|Quote|Estimate",
    "statement": "Statement|Statement of Account|Customer Statement",
    "numbered": "{title} No.|{title} #|{title} Number|{title} no",
    "invoice_number": (
        "Invoice No.|Invoice #|Invoice Number|Inv. No.|Invoice ID|Invoice Ref|Document No."
    ),
    "number": "No.|Number|Document No.",
    "date": "Date|Date|Issue Date|Date of issue|Issued|Document Date",
    "invoice_date": "Invoice Date|Invoice date|Billing Date|Date of Invoice",
    "due_date": "Due Date|Payment Due|Due|Pay by",
    "valid_until": "Valid until|Expiry Date|Expires",
    "delivery_date": "Delivery Date|Ship Date",
    "order_number": "PO Number|P.O. #|Order No.|Your Order|Purchase Order|Customer PO|Order Ref",
    "customer_number": "Customer No.|Account No.|Customer ID|Account #|Client Code",
    "currency": "Currency",
    "from": "From|Issued by",
    "bill_to": "Bill To|Invoice To|Sold To|Billed to|Billing Address",
    "customer": "Customer|To|Client",
    "supplier": "Supplier|Vendor",
    "ship_to": "Ship To|Deliver To|Delivery Address",
    "warehouse": "Goods Inwards, Gate 2|Receiving Dock 4",
    "position": "#|Item|No.|Line",
    "code": "SKU|Code|Item Code|Part No.|Product ID",
    "line_date": "Date",
    "description": "Description|Item Description|Details|Product / Service|Particulars",
    "quantity": "Qty|Quantity|Qty.|Units",
    "unit": "Unit|UOM",
    "unit_price": "Unit Price|Price|Rate|Unit Cost|Price Each",
    "line_discount": "Disc.|Discount|Disc %",
    "tax_percent": "{tax}|{tax} %|{tax} Rate",
    "amount": "Amount|Total|Line Total|Ext. Price|Value",
    "net_amount": "Net Amount|Net|Amount excl. {tax}",
    "subtotal": "Subtotal|Sub Total|Sub-total|Items total",
    "net": "Net Total|Total Net Amount|Total excl. {tax}|Total before {tax}",
    "discount": "Discount|Less discount|Trade discount",
    "shipping": "Shipping|Delivery|Carriage|Freight|Shipping & Handling",
    "tax": "VAT",
    "tax_added": (
        "{tax} {percent}|{tax} ({percent})|{tax} @ {percent}|{tax} at {percent}|"
        "{tax} {percent} on {net}"
    ),
    "tax_included": "Includes {tax} {percent}|of which {tax} {percent}|{tax} included ({percent})",
    "tax_amount": "{tax}|{tax} Amount|Total {tax}",
    "tax_base": "Net|Taxable Amount",
    "rounding": "Rounding|Round off",
    "total": "Total|TOTAL|Grand Total|Total Amount",
    "taxed_total": "Total incl. {tax}|Gross Total|Total (inc. {tax})",
    "invoice_total": "Invoice Total|Total this invoice|Invoice Amount",
    "credit_note_total": "Total Credit|Credit Total|Amount credited",
    "payable": "Amount Due|Total Due|Balance Due|Total Payable|Please pay",
    "paid": "Deposit paid|Less amount paid|Payments received|Paid to date",
    "balance_due": "Balance Due|Amount Due|Balance to pay",
    "previous_balance": "Previous balance|Prior balance",
    "payment": "Payment received|Payment - thank you",
    "account_balance": "Account balance|Closing balance",
    "carried_forward": "Carried forward|Balance c/f|Subtotal carried forward",
    "brought_forward": "Brought forward|Balance b/f",
    "page": "Page {page} of {pages}|Page {page}|{page} / {pages}",
    "phone": "Tel.|Phone|T",
    "tax_id": "VAT Reg. No.|VAT No.|VAT Number",
    "cash": "Cash|Cash tendered",
    "change": "Change|Change due",
    "card": "Card|Paid by card",
    "till": "Till|Register",
    "slip": "Payment Slip|Remittance Advice|Please detach and return with your payment",
    "pay_to": "Pay to|Remit To|Payable to",
    "heading_sentence": "{numbered} {number} dated {date}|{numbered} {number}, issued on {date}",
    "order_sentence": (
        "This relates to your order {number}.|Supplied against your purchase order {number}."
    ),
    "quotation_sentence": (
        "Prices as per our quotation {number} of {date}.|Ref. quote {number} dated {date}."
    ),
    "correction_sentence": (
        "Credit against invoice {number} of {date}.|Original invoice: {number} ({date})"
    ),
    "currency_sentence": "All amounts are in {currency}.|Prices in {currency}",
    "early_payment_sentence": (
        "Pay by {date} to take a 2% discount of {saving} and pay only {reduced}.|"
        "A prompt payment discount of 2% ({saving}) applies if paid by {date}."
    ),
    "terms_sentence": (
        "Overdue accounts bear interest at 1.5% per month.|"
        "Please quote the invoice number with your payment.|"
        "Please transfer {amount} to the account shown."
    ),
    "greeting": "Hello,|Dear customer,",
    "thanks": "Thank you for your business.|Thank you!|We appreciate your custom.",
    "trades": "Supplies|Engineering|Trading|Logistics|Systems|Interiors|Print & Design",
    "shops": "Market|Deli|Corner Store",
    "goods": (
        "Copy paper A4, 500 sheets|Toner cartridge, black|Hex bolt M8 x 40, zinc plated|"
        "LED panel 60 x 60|Safety gloves|Network cable 2.5 m|"
        "Office chair with adjustable armrests and lumbar support|Shipping carton|"
        "Total station tripod|Wall paint, white, 10 l|Ball valve 3/4|Invoice book, duplicate"
    ),
    "services": (
        "Consulting|Installation and commissioning|Website maintenance|Tax advice|"
        "On-site training|Project management, phase 2|"
        "Design of the spring catalogue, including two rounds of corrections|Emergency call-out"
    ),
    "groceries": (
        "Milk 1L|Rye bread|Coffee 250g|Apples|Batteries AA|Olive oil|Eggs x12|Dish soap|"
        "Water 1.5L|Cheddar"
    ),
    "piece": "ea|pcs|each|box",
    "hour": "hrs|h|hour",
    "notes": (
        "Serial no. 4###-####|Delivery note 7####|Warranty 24 months|"
        "Cost centre 4###, project 1##|Agreed with your site office. Anything beyond the agreed "
        "scope is charged separately at 85.00 per hour, and only after written approval.|"
        "Supplied in 2 parts because of stock levels; the remainder followed within 10 working "
        "days at no extra charge."
    ),
}

AMERICAN = {
    "invoice": "Invoice|Invoice|Invoice|Sales Invoice",
    "tax": "Sales Tax|Tax",
    "tax_id": "EIN|Tax ID|Federal ID",
    "net": "Net Total|Total before tax|Taxable subtotal",
    "shipping": "Shipping|Freight|Shipping & Handling|Delivery",
    "thanks": "Thank you for your business!|We appreciate your business.",
}
