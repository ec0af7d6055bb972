"""The words of the tables, in each language. Synonyms are separated by bars."""

from random import Random

LANGUAGES = ("en", "de", "fr")

TERMS = {
    "description": ("Description|Item|Details", "Bezeichnung|Beschreibung", "Désignation|Libellé"),
    "amount": ("Amount|Cost|Value|Net amount", "Betrag|Kosten|Wert", "Montant|Coût|Valeur"),
    "date": ("Date", "Datum", "Date"),
    "reference": ("Reference|Ref|Voucher", "Beleg|Referenz", "Référence|Pièce"),
    "category": ("Category|Cost group", "Kategorie|Kostenart", "Catégorie|Nature"),
    "quantity": ("Qty|Quantity|Units", "Menge|Anzahl", "Qté|Quantité"),
    "price": ("Unit price|Rate|Price each", "Einzelpreis|Preis", "Prix unitaire|P.U. HT"),
    "line_total": ("Amount|Line total|Total", "Betrag|Gesamtpreis", "Montant|Total HT"),
    "debit": ("Debit|Charges", "Soll|Belastung", "Débit"),
    "credit": ("Credit|Payments", "Haben|Gutschrift", "Crédit"),
    "balance": ("Balance", "Saldo", "Solde"),
    "payment": ("Payment received|Refund", "Zahlungseingang|Erstattung", "Règlement reçu|Remise"),
    "type": ("Type", "Art|Typ", "Type|Sens"),
    "signs": (
        "Dr,Cr|Debit,Credit|Invoice,Credit note",
        "S,H|Soll,Haben|Rechnung,Gutschrift",
        "D,C|Débit,Crédit|Facture,Avoir",
    ),
    "order": ("Order|Order no", "Auftrag|Bestellung", "Commande"),
    "order_total": ("Order total|Order value", "Auftragssumme|Bestellwert", "Total commande"),
    "line_amount": ("Line amount", "Positionsbetrag", "Montant ligne"),
    "series": (
        "Q1,Q2,Q3,Q4|North,South,East,West|January,February,March,April|2021,2022,2023,2024",
        "Q1,Q2,Q3,Q4|Nord,Süd,Ost,West|Januar,Februar,März,April|2021,2022,2023,2024",
        "T1,T2,T3,T4|Nord,Sud,Est,Ouest|Janvier,Février,Mars,Avril|2021,2022,2023,2024",
    ),
    "row_total": ("Total", "Gesamt|Summe", "Total"),
    "total": ("Total|Grand total|TOTAL", "Summe|Gesamt|Gesamtbetrag", "Total|Total général|TOTAL"),
    "subtotal": ("Subtotal|Sub-total", "Zwischensumme", "Sous-total"),
    "total_x": ("Total {}|Subtotal {}", "Summe {}|Zwischensumme {}", "Total {}|Sous-total {}"),
    "x_total": ("{} total|{} subtotal", "{} gesamt|{} Summe", "{} - total|{} (total)"),
    "tax": ("VAT {}%|Tax {}%", "MwSt. {} %|USt. {} %", "TVA {} %"),
    "due": ("Total due|Total|Amount payable", "Rechnungsbetrag|Gesamtbetrag", "Total TTC"),
    "net": ("Total|Net total|Balance due", "Summe|Saldo", "Total|Solde dû"),
    "running": ("Running total|Total to date|Cumulative", "Laufende Summe|Kumuliert", "Cumul"),
    "all": ("All costs|All categories", "Alle Kosten|Alle Kostenarten", "Toutes catégories"),
    "summary": ("Summary by category", "Übersicht nach Kategorie", "Récapitulatif par catégorie"),
    "balances": (
        "Opening balance,Closing balance|Balance brought forward,Balance carried forward"
        "|At 1 January,At 31 December",
        "Anfangsbestand,Endbestand|Anfangssaldo,Endsaldo|Stand 1. Januar,Stand 31. Dezember",
        "Solde initial,Solde final|Solde d'ouverture,Solde de clôture",
    ),
    "AVERAGE": ("Average|Mean", "Durchschnitt|Mittelwert", "Moyenne"),
    "MIN": ("Min|Minimum|Lowest", "Minimum", "Minimum"),
    "MAX": ("Max|Maximum|Highest", "Maximum", "Maximum"),
    "COUNT": ("Count|Number of items", "Anzahl", "Nombre"),
    "code": ("Account code|Cost centre code", "Kontonummer|Kostenstelle", "Code analytique"),
    "of_which": ("of which {}|Of which: {}", "davon {}|darunter {}", "dont {}"),
    "parts": ("overseas|prepaid|disputed", "Ausland|vorausbezahlt|strittig", "export|prépayé"),
    "misleading": (
        "Lump sum|Including parking fee|Total station hire|Balance weights|Net curtains",
        "Pauschalsumme|Inklusive Parkgebühr|Totalstation Miete|Gesamtschule Wartung",
        "Somme forfaitaire|Y compris stationnement|Total Énergies carburant|Balance de précision",
    ),
    "detail": (
        "as agreed with the site manager at the spring review|for the northern depot and its annex",
        "wie mit der Bauleitung im Frühjahr vereinbart|für das Lager Nord und das Nebengebäude",
        "comme convenu avec le chef de chantier au printemps|pour le dépôt nord et son annexe",
    ),
    "title": (
        "Schedule of costs|Project expenditure|Cost report",
        "Kostenaufstellung|Projektausgaben|Kostenbericht",
        "État des dépenses|Dépenses du projet|Rapport des coûts",
    ),
    "invoice": ("Invoice|Quotation", "Rechnung|Angebot", "Facture|Devis"),
    "statement": ("Statement of account|Account ledger", "Kontoauszug", "Relevé de compte"),
    "company": (
        "Harlow & Finch|Northgate Services|Alder Works",
        "Brandt & Söhne|Nordtor Dienste|Erlenwerk",
        "Martin et Fils|Services du Port|Ateliers Verne",
    ),
    "page": ("Page {}", "Seite {}", "Page {}"),
    "prose": (
        "The figures are taken from the books of the company and have not been audited."
        "|Please send any questions to the accounts office within 30 days."
        "|The work was carried out as agreed, and the records are kept at the head office."
        "|We thank you for your business and look forward to working with you again.",
        "Die Zahlen sind den Büchern der Gesellschaft entnommen und wurden nicht geprüft."
        "|Bitte richten Sie Ihre Fragen innerhalb von 30 Tagen an die Buchhaltung."
        "|Die Arbeiten wurden wie vereinbart ausgeführt, und die Belege liegen in der Zentrale."
        "|Wir danken Ihnen für den Auftrag und freuen uns auf die weitere Zusammenarbeit.",
        "Les chiffres sont tirés des livres de la société et n'ont pas été vérifiés."
        "|Merci d'adresser vos questions au service comptable dans les 30 jours."
        "|Les travaux ont été réalisés comme convenu et les pièces sont conservées au siège."
        "|Nous vous remercions de votre confiance et restons à votre disposition.",
    ),
}

# Divisions, their groups and the groups' items. The names show a reader what belongs to what.
COSTS = {
    "en": {
        "People": {
            "Staff": "Wages|Overtime|Pensions|Training|Recruitment",
            "Travel": "Rail fares|Flights|Hotels|Taxis|Car hire",
            "Advisers": "Legal advice|Audit fee|Tax advice|Surveyor|Translation",
        },
        "Operations": {
            "Premises": "Rent|Electricity|Cleaning|Heating|Security",
            "Materials": "Timber|Cement|Steel mesh|Paint|Copper pipe",
            "Equipment": "Laptops|Printers|Monitors|Power tools|Ladders",
        },
    },
    "de": {
        "Verwaltung": {
            "Personal": "Löhne|Überstunden|Altersvorsorge|Schulung|Stellenanzeigen",
            "Reisen": "Bahnfahrten|Flüge|Hotels|Taxi|Mietwagen",
            "Beratung": "Anwalt|Abschlussprüfung|Steuerberater|Gutachten|Übersetzung",
        },
        "Betrieb": {
            "Gebäude": "Miete|Strom|Reinigung|Heizung|Wachdienst",
            "Material": "Bauholz|Zement|Stahlmatten|Farbe|Kupferrohr",
            "Geräte": "Laptops|Drucker|Bildschirme|Bohrmaschinen|Leitern",
        },
    },
    "fr": {
        "Administration": {
            "Personnel": "Salaires|Primes|Retraites|Formation|Recrutement",
            "Déplacements": "Billets de train|Vols|Hôtels|Taxis|Location de voiture",
            "Conseils": "Avocat|Audit|Fiscaliste|Géomètre|Traduction",
        },
        "Exploitation": {
            "Locaux": "Loyer|Électricité|Nettoyage|Chauffage|Gardiennage",
            "Matériaux": "Bois|Ciment|Treillis soudé|Peinture|Tube de cuivre",
            "Équipement": "Ordinateurs|Imprimantes|Écrans|Perceuses|Échelles",
        },
    },
}


class Words:
    """One language's words. Calling it picks one of a term's synonyms."""

    def __init__(self, language: str, rng: Random):
        self.language, self.rng = language, rng
        self.divisions = {
            division: {group: items.split("|") for group, items in groups.items()}
            for division, groups in COSTS[language].items()
        }
        self.groups = {
            group: items for groups in self.divisions.values() for group, items in groups.items()
        }

    def __call__(self, term: str) -> str:
        return self.rng.choice(self.synonyms(term))

    def synonyms(self, term: str) -> list[str]:
        return TERMS[term][LANGUAGES.index(self.language)].split("|")
