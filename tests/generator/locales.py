"""How each locale writes figures and dates. Each field lists the choices that a style has."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Locale:
    name: str
    decimal: str
    thousands: tuple[str, ...]
    currencies: tuple[str, ...]
    negatives: tuple[str, ...]
    dates: tuple[str, ...]

    @property
    def language(self) -> str:
        return self.name[:2]


LOCALES = (
    Locale("en-US", ".", (",",), ("${}", "USD {}"), ("-{}", "({})"), ("mm/dd/yyyy", "mmm d, yyyy")),
    Locale("en-GB", ".", (",",), ("£{}", "{} GBP"), ("-{}", "({})"), ("dd/mm/yyyy", "d mmm yyyy")),
    Locale("de", ",", (".",), ("{} €", "{} EUR"), ("-{}", "{}-"), ("dd.mm.yyyy", "dd.mm.yy")),
    Locale("fr", ",", (" ", "\xa0"), ("{} €", "{}\xa0€"), ("-{}", "–{}"), ("dd/mm/yyyy",)),
    Locale("de-CH", ".", ("'", "’"), ("CHF {}", "Fr. {}"), ("-{}", "–{}"), ("dd.mm.yyyy",)),
)
