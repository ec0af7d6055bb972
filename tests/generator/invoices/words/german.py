"""German wording."""

WORDS = {
    "invoice": "Rechnung",
    "receipt": "Quittung|Zahlungsbeleg",
    "till_receipt": "Kassenbon|Kassenbeleg|Bon|Quittung",
    "credit_note": "Gutschrift|Rechnungskorrektur|Stornorechnung",
    "order": "Bestellung",
    "quotation": "Angebot|Kostenvoranschlag",
    "statement": "Kontoauszug|Kundenkontoauszug",
    "numbered": "{title} Nr.|{title} Nr.|{title} Nummer",
    "invoice_number": "Rechnungsnummer|Rechnungs-Nr.|Rechnung Nr.|Re.-Nr.|Belegnummer|Rechnungsnr.",
    "number": "Nr.|Nummer|Beleg-Nr.",
    "date": "Datum|Datum|Belegdatum|Ausstellungsdatum",
    "invoice_date": "Rechnungsdatum|Rechnungsdatum|Re.-Datum",
    "due_date": "Fällig am|Zahlbar bis|Fälligkeitsdatum|Zahlungsziel",
    "valid_until": "Gültig bis|Bindefrist",
    "delivery_date": "Lieferdatum|Liefertermin",
    "order_number": "Bestellnummer|Ihre Bestellung|Bestell-Nr.|Auftragsnummer|Auftrags-Nr.",
    "customer_number": "Kundennummer|Kunden-Nr.|Kd.-Nr.|Debitor",
    "currency": "Währung",
    "from": "Von|Absender|Aussteller",
    "bill_to": "Rechnungsempfänger|Rechnungsadresse|Rechnung an",
    "customer": "Kunde|Empfänger|An",
    "supplier": "Lieferant|Auftragnehmer",
    "ship_to": "Lieferadresse|Lieferanschrift",
    "warehouse": "Wareneingang, Tor 2|Zentrallager, Rampe 4",
    "position": "Pos.|Pos|Nr.",
    "code": "Art.-Nr.|Artikelnummer|Artikel-Nr.",
    "line_date": "Datum",
    "description": "Bezeichnung|Beschreibung|Leistung|Artikelbezeichnung|Text",
    "quantity": "Menge|Anzahl|Anz.",
    "unit": "Einheit|ME|Einh.",
    "unit_price": "Einzelpreis|Preis|E-Preis|Preis/Einheit",
    "line_discount": "Rabatt|Rab. %|Nachlass",
    "tax_percent": "{tax}|{tax} %|Steuersatz",
    "amount": "Gesamt|Betrag|Gesamtpreis|G-Preis|Summe",
    "net_amount": "Netto|Nettobetrag|Gesamt netto",
    "subtotal": "Zwischensumme|Summe Positionen|Warenwert",
    "net": "Nettobetrag|Summe netto|Gesamt netto|Nettosumme",
    "discount": "Rabatt|abzgl. Rabatt|Nachlass",
    "shipping": "Versandkosten|Fracht|Porto und Verpackung|Versand",
    "tax": "MwSt.|USt.|MwSt|Umsatzsteuer|Mehrwertsteuer",
    "tax_added": "zzgl. {percent} {tax}|{tax} {percent}|{percent} {tax}|{tax} {percent} auf {net}",
    "tax_included": "darin enthalten {percent} {tax}|enth. {tax} {percent}|davon {tax} {percent}",
    "tax_amount": "{tax}|Steuerbetrag|Summe {tax}",
    "tax_base": "Netto|Nettobetrag",
    "rounding": "Rundung|Rundungsdifferenz",
    "total": "Gesamtbetrag|Gesamtsumme|Endbetrag|Total",
    "taxed_total": "Bruttobetrag|Gesamt brutto|Summe inkl. {tax}",
    "invoice_total": "Rechnungsbetrag|Rechnungssumme",
    "credit_note_total": "Gutschriftsbetrag|Gutschrift gesamt",
    "payable": "Zahlbetrag|Zu zahlen|Zu zahlender Betrag",
    "paid": "abzgl. Anzahlung|Bereits bezahlt|Erhaltene Anzahlung",
    "balance_due": "Restbetrag|Noch zu zahlen|Offener Betrag",
    "previous_balance": "Bisheriger Saldo|Saldovortrag",
    "payment": "Zahlungseingang|Ihre Zahlung",
    "account_balance": "Kontosaldo|Neuer Saldo",
    "carried_forward": "Übertrag",
    "brought_forward": "Übertrag",
    "page": "Seite {page} von {pages}|Seite {page}/{pages}",
    "phone": "Tel.|Telefon",
    "tax_id": "USt-IdNr.|USt-ID",
    "cash": "Bar|Gegeben bar",
    "change": "Rückgeld|Zurück",
    "card": "Kartenzahlung|EC-Karte",
    "till": "Kasse",
    "slip": "Zahlteil|Überweisung|Zahlschein",
    "pay_to": "Zahlungsempfänger|Zahlbar an",
    "heading_sentence": "{numbered} {number} vom {date}",
    "order_sentence": (
        "Wir beziehen uns auf Ihre Bestellung {number}.|"
        "Vielen Dank für Ihre Bestellung Nr. {number}."
    ),
    "quotation_sentence": "Preise gemäß Angebot Nr. {number} vom {date}.",
    "correction_sentence": (
        "Wir schreiben Ihnen zur Rechnung Nr. {number} vom {date} folgende Positionen gut."
    ),
    "currency_sentence": "Alle Beträge in {currency}.",
    "early_payment_sentence": (
        "Bei Zahlung bis {date} gewähren wir 2 % Skonto ({saving}), Zahlbetrag dann {reduced}.|"
        "Zahlbar bis {date} mit 2 % Skonto = {reduced}, danach ohne Abzug."
    ),
    "terms_sentence": (
        "Bitte überweisen Sie den Betrag von {amount} unter Angabe der Rechnungsnummer.|"
        "Die Ware bleibt bis zur vollständigen Bezahlung unser Eigentum."
    ),
    "greeting": "Guten Tag,|Sehr geehrte Damen und Herren,",
    "thanks": "Vielen Dank für Ihr Vertrauen.|Vielen Dank!",
    "trades": "Technik|Handel|Logistik|Bürobedarf|Systeme|Anlagenbau",
    "shops": "Markt|Feinkost|Hofladen",
    "goods": (
        "Kopierpapier A4, 500 Blatt|Tonerkartusche schwarz|Sechskantschraube M8 x 40, verzinkt|"
        "LED-Panel 60 x 60|Schutzhandschuhe|Netzwerkkabel 2,5 m|"
        "Bürodrehstuhl mit verstellbaren Armlehnen und Lordosenstütze|Versandkarton|"
        "Stativ für Totalstation|Wandfarbe weiß, 10 l|Kugelhahn 3/4|Rechnungsblock"
    ),
    "services": (
        "Beratung|Montage und Inbetriebnahme|Pflege der Website|Steuerberatung|Schulung vor Ort|"
        "Projektleitung, Phase 2|"
        "Gestaltung des Frühjahrskatalogs einschließlich zweier Korrekturläufe|Notdiensteinsatz"
    ),
    "groceries": (
        "Milch 1L|Roggenbrot|Kaffee 250g|Äpfel|Batterien AA|Olivenöl|Eier 10er|Spülmittel|"
        "Wasser 1,5L|Bergkäse"
    ),
    "piece": "Stk.|Stück|St",
    "hour": "Std.|h",
    "notes": (
        "Seriennr. 4###-####|Lieferschein 7####|Garantie 24 Monate|"
        "Kostenstelle 4###, Projekt 1##|Wie mit Ihrer Bauleitung vereinbart. Mehraufwand wird "
        "nach schriftlicher Freigabe gesondert mit 85 je Stunde berechnet.|Aufgrund des "
        "Lagerbestands in 2 Teilen geliefert; der Rest folgte innerhalb von 10 Werktagen ohne "
        "Aufpreis."
    ),
}

SWISS = {key: text.replace("ß", "ss") for key, text in WORDS.items()} | {
    "quotation": "Offerte|Angebot",
    "tax": "MWST|MwSt.",
    "tax_id": "MWST-Nr.|UID",
    "subtotal": "Zwischentotal|Zwischensumme",
    "total": "Total|Gesamttotal|Totalbetrag",
    "card": "Karte|Debitkarte",
}
