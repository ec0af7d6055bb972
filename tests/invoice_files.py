"""Small invoices as PDF, and as electronic invoices."""

from tests.documents import Pdf

LINES = [("Design", 10, 85.5), ("Build", 20, 70.0)]


def draw_invoice(
    pdf, title="Invoice", number="INV-1", issuer="Alder Ltd", date="3 March 2025", lines=LINES,
    foot=None, sign="£", more=(),
):  # fmt: skip
    """`foot` gives the rows under the lines, each a label and an amount."""
    pdf.text(60, 60, title, size=18, bold=True).text(60, 90, f"From: {issuer}")
    heads = ["To: Brook Ltd", f"Number: {number}", f"Date: {date}", *more]
    pdf.rows(106, [[text] for text in heads])
    total = sum(quantity * price for _, quantity, price in lines)
    rows = [[name, str(n), f"{price:,.2f}", f"{sign}{n * price:,.2f}"] for name, n, price in lines]
    rows += [[label, "", "", f"{sign}{value:,.2f}"] for label, value in foot or [("Total", total)]]
    return pdf.rows(220, [["Description", "Qty", "Unit price", "Amount"], *rows])


def invoice(**options):
    return draw_invoice(Pdf(), **options).bytes()


def cii(number="INV-1", total="2255.00", code="380", first="855.00"):
    def line(name, quantity, price, amount):
        return f"""<r:IncludedSupplyChainTradeLineItem>
          <r:SpecifiedTradeProduct><r:Name>{name}</r:Name></r:SpecifiedTradeProduct>
          <r:SpecifiedLineTradeAgreement><r:NetPriceProductTradePrice>
            <r:ChargeAmount>{price}</r:ChargeAmount>
          </r:NetPriceProductTradePrice></r:SpecifiedLineTradeAgreement>
          <r:SpecifiedLineTradeDelivery><r:BilledQuantity>{quantity}</r:BilledQuantity>
          </r:SpecifiedLineTradeDelivery>
          <r:SpecifiedLineTradeSettlement><r:SpecifiedTradeSettlementLineMonetarySummation>
            <r:LineTotalAmount>{amount}</r:LineTotalAmount>
          </r:SpecifiedTradeSettlementLineMonetarySummation></r:SpecifiedLineTradeSettlement>
        </r:IncludedSupplyChainTradeLineItem>"""

    return f"""<?xml version="1.0"?>
    <CrossIndustryInvoice xmlns="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
      xmlns:r="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100">
      <ExchangedDocument><r:ID>{number}</r:ID><r:TypeCode>{code}</r:TypeCode>
        <r:IssueDateTime><r:DateTimeString>20250303</r:DateTimeString></r:IssueDateTime>
        <r:IncludedNote><r:Content>Goods stay ours until paid for</r:Content></r:IncludedNote>
      </ExchangedDocument>
      <SupplyChainTradeTransaction>
        {line("Design", 10, "85.50", first)}{line("Build", 20, "70.00", "1400.00")}
        <r:ApplicableHeaderTradeAgreement>
          <r:SellerTradeParty><r:Name>Alder Limited</r:Name></r:SellerTradeParty>
          <r:BuyerTradeParty><r:Name>Brook Ltd</r:Name></r:BuyerTradeParty>
        </r:ApplicableHeaderTradeAgreement>
        <r:ApplicableHeaderTradeSettlement><r:InvoiceCurrencyCode>GBP</r:InvoiceCurrencyCode>
          <r:SpecifiedTradeSettlementHeaderMonetarySummation>
            <r:LineTotalAmount>{total}</r:LineTotalAmount>
            <r:GrandTotalAmount>{total}</r:GrandTotalAmount>
          </r:SpecifiedTradeSettlementHeaderMonetarySummation>
        </r:ApplicableHeaderTradeSettlement>
      </SupplyChainTradeTransaction>
    </CrossIndustryInvoice>""".encode()


def ubl(root="Invoice"):
    quantity = "InvoicedQuantity" if root == "Invoice" else "CreditedQuantity"
    return f"""<?xml version="1.0" encoding="UTF-16"?>
    <{root} xmlns="urn:oasis:names:specification:ubl:schema:xsd:{root}-2"
      xmlns:a="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
      xmlns:b="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
      <b:ID>U-7</b:ID><b:IssueDate>2025-04-01</b:IssueDate>
      <b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
      <a:AccountingSupplierParty><a:Party><a:PartyName><b:Name>de Els BV</b:Name></a:PartyName>
      </a:Party></a:AccountingSupplierParty>
      <a:TaxTotal><b:TaxAmount currencyID="SEK">230</b:TaxAmount></a:TaxTotal>
      <a:TaxTotal><b:TaxAmount currencyID="EUR">21</b:TaxAmount></a:TaxTotal>
      <a:LegalMonetaryTotal><b:LineExtensionAmount>100</b:LineExtensionAmount>
        <b:TaxInclusiveAmount>121</b:TaxInclusiveAmount><b:PrepaidAmount>21</b:PrepaidAmount>
        <b:PayableAmount>100</b:PayableAmount></a:LegalMonetaryTotal>
      <a:{root}Line><b:{quantity}>4</b:{quantity}><b:LineExtensionAmount>100</b:LineExtensionAmount>
        <a:Item><b:Name>Total: care plan</b:Name></a:Item>
        <a:Price><b:PriceAmount>25</b:PriceAmount></a:Price></a:{root}Line>
    </{root}>""".encode("utf-16")
