"""Italian wording."""

WORDS = {
    "invoice": "Fattura|Fattura|Fattura di vendita|Fattura immediata",
    "receipt": "Ricevuta|Ricevuta fiscale",
    "till_receipt": "Scontrino|Documento commerciale",
    "credit_note": "Nota di credito|Nota di accredito",
    "order": "Ordine di acquisto|Ordine fornitore",
    "quotation": "Preventivo|Offerta",
    "statement": "Estratto conto|Estratto conto cliente",
    "numbered": "{title} n.|{title} nr.|{title} N°",
    "invoice_number": "Fattura n.|Numero fattura|N. fattura|Nr. documento|Numero documento",
    "number": "N.|Numero|N. documento",
    "date": "Data|Data documento|Data emissione",
    "invoice_date": "Data fattura|Data della fattura",
    "due_date": "Scadenza|Data scadenza|Da pagare entro",
    "valid_until": "Valido fino al|Validità",
    "delivery_date": "Data consegna|Data di consegna",
    "order_number": "N. ordine|Vs. ordine|Rif. ordine|Ordine n.",
    "customer_number": "Codice cliente|Cod. cliente|Cliente n.",
    "currency": "Valuta|Divisa",
    "from": "Mittente|Da|Emesso da",
    "bill_to": "Intestatario|Fatturare a|Cessionario/committente",
    "customer": "Cliente|Destinatario|Spett.le",
    "supplier": "Fornitore",
    "ship_to": "Destinazione merce|Luogo di consegna",
    "warehouse": "Magazzino centrale|Ricevimento merci, porta 2",
    "position": "N.|Riga|Pos.",
    "code": "Codice|Cod. art.|Articolo",
    "line_date": "Data",
    "description": "Descrizione|Prodotto / servizio|Dettaglio",
    "quantity": "Q.tà|Quantità|Qtà",
    "unit": "U.M.|UM",
    "unit_price": "Prezzo|Prezzo unitario|Prezzo unit.",
    "line_discount": "Sconto|Sc. %|% Sconto",
    "tax_percent": "{tax}|% {tax}|Aliq. {tax}",
    "amount": "Importo|Totale|Valore",
    "net_amount": "Importo netto|Imponibile",
    "subtotal": "Subtotale|Totale merce|Totale parziale",
    "net": "Imponibile|Totale imponibile|Totale netto",
    "discount": "Sconto|Sconto incondizionato",
    "shipping": "Spese di trasporto|Spedizione|Trasporto",
    "tax": "IVA|IVA|Iva|I.V.A.",
    "tax_added": "{tax} {percent}|{tax} al {percent}|Imposta {percent}|{tax} {percent} su {net}",
    "tax_included": "di cui {tax} {percent}|{tax} inclusa ({percent})",
    "tax_amount": "Imposta|Totale {tax}",
    "tax_base": "Imponibile",
    "rounding": "Arrotondamento",
    "total": "Totale|Totale documento|Totale complessivo",
    "taxed_total": "Totale ivato|Totale {tax} inclusa",
    "invoice_total": "Totale fattura|Importo fattura",
    "credit_note_total": "Totale nota di credito|Totale a credito",
    "payable": "Netto a pagare|Totale da pagare|Importo dovuto",
    "paid": "Acconto versato|Già pagato|Acconto ricevuto",
    "balance_due": "Saldo da pagare|Residuo da pagare|Netto a pagare",
    "previous_balance": "Saldo precedente",
    "payment": "Pagamento ricevuto|Incasso",
    "account_balance": "Saldo contabile|Saldo finale",
    "carried_forward": "A riportare",
    "brought_forward": "Riporto",
    "page": "Pagina {page} di {pages}|Pag. {page}/{pages}",
    "phone": "Tel.|Telefono",
    "tax_id": "P.IVA|Partita IVA",
    "cash": "Contanti|Pagamento contante",
    "change": "Resto",
    "card": "Pagamento elettronico|Carta",
    "till": "Cassa",
    "slip": "Bollettino di pagamento|Tagliando di pagamento",
    "pay_to": "Beneficiario|Intestato a",
    "heading_sentence": "{numbered} {number} del {date}",
    "order_sentence": "Con riferimento al Vostro ordine n. {number}.|Come da Vs. ordine {number}.",
    "quotation_sentence": "Prezzi come da preventivo n. {number} del {date}.",
    "correction_sentence": "A storno parziale della fattura n. {number} del {date}.",
    "currency_sentence": "Importi espressi in {currency}.",
    "early_payment_sentence": (
        "Sconto cassa del 2% ({saving}) per pagamento entro il {date}: {reduced}."
    ),
    "terms_sentence": (
        "Modalità di pagamento: bonifico bancario.|"
        "Vi preghiamo di versare {amount} sul conto indicato."
    ),
    "greeting": "Gentile cliente,|Buongiorno,",
    "thanks": "Grazie per averci scelto.|Grazie e arrivederci.",
    "trades": "Forniture|Impianti|Servizi|Commerciale|Sistemi",
    "shops": "Market|Alimentari|Bottega",
    "goods": (
        "Carta A4, 500 fogli|Cartuccia toner nero|Vite esagonale M8 x 40, zincata|"
        "Pannello LED 60 x 60|Guanti protettivi|Cavo di rete 2,5 m|"
        "Sedia da ufficio con braccioli regolabili e supporto lombare|Scatola da spedizione|"
        "Treppiede per stazione totale|Pittura bianca, 10 l|Valvola a sfera 3/4|Blocco fatture"
    ),
    "services": (
        "Consulenza|Installazione e collaudo|Manutenzione sito web|Consulenza fiscale|"
        "Formazione in sede|Gestione progetto, fase 2|"
        "Progettazione del catalogo primaverile, inclusi due giri di correzioni|"
        "Intervento urgente"
    ),
    "groceries": (
        "Latte 1L|Pane|Caffè 250g|Mele|Pile AA|Olio d'oliva|Uova x6|Sapone|Acqua 1,5L|Pecorino"
    ),
    "piece": "pz|nr|conf.",
    "hour": "h|ore",
    "notes": (
        "Matricola 4###-####|Rif. DDT 7####|Garanzia 24 mesi|Centro di costo 4###, commessa 1##|"
        "Come concordato con il Vostro ufficio tecnico. Le attività extra sono addebitate a "
        "parte a 85,00 l'ora, previa approvazione scritta.|Consegnato in 2 lotti secondo "
        "disponibilità; il resto è seguito entro 10 giorni lavorativi senza sovrapprezzo."
    ),
}
