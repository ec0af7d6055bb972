"""How each country writes figures, dates and addresses. A # in a pattern stands for a digit."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Locale:
    currency: str
    # Each is a thousands separator, if any, and then a decimal mark.
    separators: tuple[str, ...]
    # Where the currency stands beside the figure.
    money: tuple[str, ...]
    # Babel's patterns. The first names its month.
    dates: tuple[str, ...]
    # The standard rate, then reduced ones.
    tax_percents: tuple[str, ...]
    legal_forms: tuple[str, ...]
    streets: tuple[str, ...]
    towns: tuple[str, ...]
    phone: str
    tax_id: str
    bank_details: tuple[str, ...]


BEFORE, SPACED, AFTER = "{currency}{figure}", "{currency} {figure}", "{figure} {currency}"
SIGNS = {"USD": "$", "GBP": "£", "EUR": "€"}

LOCALES = {
    "en-US": Locale(
        "USD",
        (",.",),
        (BEFORE,),
        ("MMMM d, y", "MMM d, y", "MM/dd/y", "M/d/y", "MM/dd/yy", "y-MM-dd", "dd-MMM-y"),
        ("8.25", "6", "7.5", "8.875"),
        ("Inc.", "LLC", "Corp.", "Co."),
        ("1### Alder Avenue", "4# Foundry Street, Suite 2##", "PO Box 7###", "9## Canal Road"),
        ("Dayton, OH 454##", "Tacoma, WA 984##", "Austin, TX 787##", "Albany, NY 122##"),
        "(3##) 555-01##",
        "8#-#######",
        ("Example Savings Bank", "Routing 0########", "Account 4#########"),
    ),
    "en-GB": Locale(
        "GBP",
        (",.", ",.", "."),
        (BEFORE,),
        ("d MMMM y", "d MMM y", "dd/MM/y", "dd/MM/y", "dd.MM.y", "dd-MMM-yy", "y-MM-dd"),
        ("20", "5"),
        ("Ltd", "Limited", "LLP", "plc"),
        ("1# Tanner's Row", "Unit 2#, Mill Lane Estate", "4# Quay Street", "7 Orchard Way"),
        ("Leeds LS1 #QT", "Bristol BS2 #AW", "Norwich NR3 #HD", "Glasgow G4 #RE"),
        "01632 960###",
        "GB 4## #### ##",
        ("Example Bank plc", "Sort code 4#-##-##", "Account 7#######"),
    ),
    "de-DE": Locale(
        "EUR",
        (".,", ".,", ".,", ",", " ,"),
        (AFTER, AFTER, AFTER, SPACED),
        ("d. MMMM y", "dd.MM.y", "dd.MM.y", "dd.MM.yy", "d.M.y", "y-MM-dd"),
        ("19", "7"),
        ("GmbH", "GmbH & Co. KG", "AG", "KG"),
        ("Lindenstraße 1#", "Am Alten Hafen 4", "Industriering 2#", "Postfach 1# ## ##"),
        ("341## Kassel", "041## Leipzig", "281## Bremen", "861## Augsburg"),
        "+49 30 23125 ###",
        "DE2########",
        ("Musterbank eG", "IBAN DE00 #### #### #### #### ##", "BIC MUSTDEXX"),
    ),
    "de-CH": Locale(
        "CHF",
        ("'.", "’."),
        (SPACED,),
        ("d. MMMM y", "dd.MM.y", "dd.MM.y", "dd.MM.yy"),
        ("8.1", "2.6"),
        ("AG", "GmbH"),
        ("Seestrasse 1#", "Gewerbeweg 8", "Bahnhofplatz 2#"),
        ("840# Winterthur", "600# Luzern", "301# Bern"),
        "+41 44 000 ## ##",
        "CHE-1##.###.###",
        ("Musterbank AG", "IBAN CH00 #### #### #### #### #"),
    ),
    "fr-FR": Locale(
        "EUR",
        (" ,", " ,", "\xa0,", ","),
        (AFTER,),
        ("d MMMM y", "dd/MM/y", "dd/MM/y", "dd/MM/yy", "dd-MM-y", "d MMM y"),
        ("20", "10", "5.5"),
        ("SARL", "SAS", "SA", "EURL"),
        ("1#, rue des Tanneurs", "2# avenue du Port", "ZA des Peupliers, BP 1##"),
        ("4400# Nantes", "6900# Lyon", "2100# Dijon", "5900# Lille"),
        "01 99 00 ## ##",
        "FR 0# ### ### ###",
        ("Banque Exemple", "IBAN FR00 #### #### #### #### #### ###", "BIC EXEMFRPP"),
    ),
    "es-ES": Locale(
        "EUR",
        (".,", ".,", ","),
        (AFTER, AFTER, "{figure}{currency}"),
        ("d 'de' MMMM 'de' y", "dd/MM/y", "dd/MM/y", "dd-MM-y", "dd/MM/yy"),
        ("21", "10", "4"),
        ("S.L.", "S.A.", "S.L.U."),
        ("Calle del Olmo, 1#", "Avda. del Puerto 2#, 3º B", "Pol. Ind. La Vega, nave 1#"),
        ("4600# Valencia", "5000# Zaragoza", "4100# Sevilla", "2801# Madrid"),
        "+34 900 000 ###",
        "B0#######",
        ("Banco Ejemplo", "IBAN ES00 #### #### #### #### ####"),
    ),
    "it-IT": Locale(
        "EUR",
        (".,", ".,", ","),
        (SPACED, AFTER),
        ("d MMMM y", "dd/MM/y", "dd/MM/y", "dd-MM-y", "dd.MM.y", "dd/MM/yy"),
        ("22", "10", "4"),
        ("S.r.l.", "S.p.A.", "S.n.c.", "SRL"),
        ("Via dei Tigli, 1#", "Corso del Porto 2#", "Viale dell'Industria 4#/B"),
        ("4012# Bologna (BO)", "1012# Torino (TO)", "3512# Padova (PD)"),
        "+39 051 000 ####",
        "IT00#########",
        ("Banca Esempio", "IBAN IT00 X### #### #### #### #### ###"),
    ),
}
