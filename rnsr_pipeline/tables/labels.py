"""What a label or heading says about its figures, in the main European languages."""

import re
from functools import lru_cache

_TOTAL = (
    r"(?:sub|grand|sous)?[- ]?tota(?:l|ls|le|li|les|ux|al|lt)|subtotaal|sum|summa|somme|suma|soma"
    r"|\w*summe|(?:ins)?gesamt\w*|razem|ogółem|celkem|yhteensä|i alt|összesen|итого|всего"
    r"|(?:netto|brutto|end|rechnungs|zahl)betrag|(?:amount|balance) (?:due|payable)|net amount"
    r"|(?:amount )?to pay|please pay|amount payable|att betala|[åa]t? betale|te betalen|zu zahlen"
    r"|a pagar|da pagare"
    r"|net [aà] payer|montant (?:ht|ttc)|base imponible|imponibile|warenwert"
)
_TOTAL_STEMS = re.compile(
    "tota|sum|som|gesamt|razem|ogó|celkem|yhte|i alt|össz|итог|всег|betrag|due|pay|pagar|amount"
    "|betal|zahlen|montant|imponib|warenwert"
)
_FILLER = (
    r"net|netto|gross|brutto|ht|ttc|due|amount|invoice|payable|to pay|ex|excl|incl|excluding"
    r"|including|before|vat|tax|mwst|ust|ohne|inkl|zzgl|btw|iva|tva|général|general|usd|eur|gbp|chf|in"
)
_OPENS_TOTAL = re.compile(rf"(?i)\W*(?:{_TOTAL})(?!\w)")
_ENDS_TOTAL = re.compile(rf"(?i)(?<!\w)(?:{_TOTAL})\W*$")
_BARE_TOTAL = re.compile(rf"(?i)\W*(?:(?:{_FILLER})\W+)*(?:{_TOTAL})(?:\W+(?:{_FILLER}))*\W*")
_RESULT = re.compile(
    r"(?i)\b(?:(?:gross|operating|net|comprehensive|contribution) \(?(?:income|profit|loss|earnings"
    r"|margin|cash|assets|debt)|before|ebit(?:da)?|balances?|ending|end of|closing|saldo|solde"
    r"|\w*ergebnis|rohertrag|résultat|resultado|funded status)\b"
    r"|^\W*(?:net|netto|gross|brutto)\W*$"
)
_HINTS_AT_RESULT = re.compile(
    r"(?i)\b(?:net|netto|gross|profit|income|loss|adjusted|consolidated|outstanding|surplus)\b"
    r"|^all \w+s$"
)
_CLOSING = re.compile(r"(?i)\b(?:ending|end of|closing|endbestand|schlusssaldo|nouveau solde)\b")
_BALANCE = re.compile(r"(?i)\b(?:balances?|saldo|solde|kontostand|opening|beginning)\b")
_CARRIED = re.compile(
    r"(?i)\b(?=[abcrsàü])(?:(?:carried|brought) (?:forward|fwd|over|down)|[bc]/f(?:wd)?"
    r"|übertrag|[àa] reporter"
    r"|suma y sigue|suma anterior|riporto)\b"
)
_TAX = r"vat|[csi]?gst|[hpq]st|tps|tvq|mwst|ust|tva|iva|btw|moms|mva|alv|(?:umsatz|mehrwert)steuer"
_SURCHARGE = re.compile(
    rf"(?i)\b(?:{_TAX}|tax|taxes|\w*steuer\w*|shipping|delivery|freight|carriage|postage|handling"
    r"|versand\w*|discount|rabatt|skonto|remise|descuento|sconto|paid|deposit|anzahlung\w*|acompte"
    r"|round(?:ing|ed)?|previous balance|payments?)\b"
)
_SALES_TAX = re.compile(
    rf"(?i)^\W*(?:(?:plus|add|zzgl|\d[\d.,]* ?%)\W*)*"
    rf"(?:(?:{_TAX})\b(?:\W|\d|at|on \w+)*|(?:sales )?tax\b.*%.*|tax\W*)$"
)
_DEDUCTION = re.compile(
    r"(?i)^\W*(?:less|minus|deduct|abzüglich|abzgl|moins|menos|discount|rabatt|skonto|remise"
    r"|(?:amount )?paid|payments?|deposit|anzahlung\w*|acompte)\b"
)
_PART_OF = re.compile(
    r"(?i)^\W*(?:of which|thereof|including|davon|darunter|dont|di cui|waarvan)\b"
)
_RATIO = re.compile(
    r"(?i)%|\b(?:percent\w*|pct|rates?|ratios?|average|avg|mean|median|per|yield|margin|price|prices"
    r"|unit cost|each|\w*preis|prix|precio|prezzo|\w*satz|taux|life|lives|term|range|years|bps"
    r"|basis points|eps|min|max|minimum|maximum|high|low)\b"
)
_QUANTITY = re.compile(
    r"(?i)\b(?:qty|quantit\w+|hours|hrs|days|units|menge|anzahl|stunden|qté|cantidad|aantal)\b"
)
_PRICE = re.compile(
    r"(?i)\b(?:price|rate|unit cost|each|\w*preis|\w*satz|prix|precio|prezzo|\w*prijs)\b"
)
_IDENTIFIER = re.compile(
    r"(?i)#|\b(?:no|nr|n°|id|ref|reference|code|sku|gtin|ean|iban|zip|postcode|phone|tel|pos)\b\.?$"
    r"|\b(?:invoice|account|order|item|part|exhibit|serial|policy|customer) number$|nummer$"
    r"|^(?:invoice|account|order|cheque|check|notes?|exhibit|matter|case|clause)$"
    r"|\bexhibit\b|\bart-nr\b|^gtin\b|^pos\b"
)


def _may_name_total(label: str) -> bool:
    """A quick look, since the patterns are slow and a ledger has many rows."""
    return bool(_TOTAL_STEMS.search(label))


@lru_cache(maxsize=20_000)
def names_total(label: str) -> bool:
    """Whether a label begins or ends like a total's. "Total station hire" does, and is none."""
    if not _may_name_total(label.lower()):
        return False
    words = re.sub(r"\([^()]*\)\W*$", "", label).split()
    return bool(words) and bool(
        _OPENS_TOTAL.match(label) or _ENDS_TOTAL.search(" ".join(words[-2:]))
    )


@lru_cache(maxsize=20_000)
def is_bare_total(label: str) -> bool:
    """Whether a label says "total" and nothing that could name an item."""
    return len(label) < 60 and _may_name_total(label.lower()) and bool(_BARE_TOTAL.fullmatch(label))


names_change = re.compile(r"(?i)\b(?:change|growth|vs\b.*|variance|\d\d/\d\d)$").search
names_count = re.compile(
    r"(?i)(?:(?:record|row|line|item) )?count\W*|(?:total|number of|no\.? of) (?:records|rows)\W*"
).fullmatch
names_average = re.compile(r"(?i)\b(?:average|avg|mean|durchschnitt|moyenne)\b").search
hints_at_result = _HINTS_AT_RESULT.search
names_result = _RESULT.search
names_closing = _CLOSING.search
names_balance = _BALANCE.search
is_carried = _CARRIED.search
names_surcharge = _SURCHARGE.search
is_sales_tax = _SALES_TAX.search
is_deduction = _DEDUCTION.search
is_part_of = _PART_OF.search
names_ratio = _RATIO.search
names_quantity = _QUANTITY.search
names_price = _PRICE.search
names_identifier = _IDENTIFIER.search
