"""French wording."""

WORDS = {
    "invoice": "Facture",
    "receipt": "Reçu|Reçu de paiement",
    "till_receipt": "Ticket de caisse|Ticket|Reçu",
    "credit_note": "Avoir|Facture d'avoir|Note de crédit",
    "order": "Bon de commande|Commande fournisseur",
    "quotation": "Devis|Offre de prix",
    "statement": "Relevé de compte|Relevé de compte client",
    "numbered": "{title} n°|{title} N°|{title} numéro",
    "invoice_number": "N° de facture|Facture n°|Numéro de facture|N° facture|Réf. facture",
    "number": "N°|Numéro|N° de pièce",
    "date": "Date|Date d'émission|Date du document",
    "invoice_date": "Date de facture|Date de facturation",
    "due_date": "Échéance|Date d'échéance|À régler avant le|Date limite de paiement",
    "valid_until": "Valable jusqu'au|Date de validité",
    "delivery_date": "Date de livraison|Livraison le",
    "order_number": "N° de commande|Votre commande|Bon de commande|Réf. commande",
    "customer_number": "Code client|N° client|Réf. client",
    "currency": "Devise|Monnaie",
    "from": "Émetteur|De|Émis par",
    "bill_to": "Facturé à|Adresse de facturation|Facturer à",
    "customer": "Client|Destinataire|Adressé à",
    "supplier": "Fournisseur",
    "ship_to": "Adresse de livraison|Livré à",
    "warehouse": "Réception marchandises, quai 2|Entrepôt central",
    "position": "N°|Ligne|#",
    "code": "Réf.|Référence|Code",
    "line_date": "Date",
    "description": "Désignation|Description|Libellé|Produit / service",
    "quantity": "Qté|Quantité|Qte",
    "unit": "Unité|U.",
    "unit_price": "Prix unitaire|P.U.|Prix unit.|Prix",
    "line_discount": "Remise|Rem. %|% Rem.",
    "tax_percent": "{tax}|% {tax}|Taux {tax}",
    "amount": "Montant|Total|Prix total",
    "net_amount": "Montant HT|Total HT",
    "subtotal": "Sous-total|Total des lignes|Total brut",
    "net": "Total HT|Montant HT|Net HT|Total hors taxes",
    "discount": "Remise|Remise commerciale|Remise globale",
    "shipping": "Frais de port|Port|Frais de livraison",
    "tax": "TVA|TVA|T.V.A.",
    "tax_added": (
        "{tax} {percent}|{tax} à {percent}|Montant {tax} ({percent})|{tax} {percent} sur {net}"
    ),
    "tax_included": "dont {tax} {percent}|{tax} incluse ({percent})",
    "tax_amount": "Montant {tax}|Total {tax}",
    "tax_base": "Base HT|Base",
    "rounding": "Arrondi",
    "total": "Total|Montant total|Total général",
    "taxed_total": "Total TTC|Montant TTC|TOTAL TTC",
    "invoice_total": "Total facture|Montant de la facture",
    "credit_note_total": "Total avoir|Net à votre crédit",
    "payable": "Net à payer|Total à payer|Montant dû",
    "paid": "Acompte versé|Déjà réglé|Acompte reçu",
    "balance_due": "Reste à payer|Solde dû|Net à payer",
    "previous_balance": "Solde précédent|Ancien solde",
    "payment": "Règlement reçu|Votre règlement",
    "account_balance": "Solde du compte|Nouveau solde",
    "carried_forward": "À reporter|Sous-total à reporter",
    "brought_forward": "Report",
    "page": "Page {page} sur {pages}|Page {page}/{pages}",
    "phone": "Tél.|Téléphone",
    "tax_id": "N° TVA|TVA intracom.",
    "cash": "Espèces",
    "change": "Rendu|Monnaie rendue",
    "card": "Carte bancaire|CB",
    "till": "Caisse",
    "slip": "Talon de paiement|Papillon à joindre au règlement",
    "pay_to": "Bénéficiaire|À l'ordre de",
    "heading_sentence": "{numbered} {number} du {date}|{numbered} {number} en date du {date}",
    "order_sentence": "Suite à votre commande n° {number}.|Selon votre bon de commande {number}.",
    "quotation_sentence": "Conformément au devis n° {number} du {date}.",
    "correction_sentence": "Avoir sur facture n° {number} du {date}.",
    "currency_sentence": "Montants exprimés en {currency}.",
    "early_payment_sentence": (
        "Escompte de 2 % ({saving}) pour règlement avant le {date}, soit {reduced}."
    ),
    "terms_sentence": (
        "En cas de retard, pénalités de 3 fois le taux légal et indemnité forfaitaire de "
        "recouvrement de 40 euros.|Merci de régler la somme de {amount} par virement."
    ),
    "greeting": "Bonjour,|Madame, Monsieur,",
    "thanks": "Merci de votre confiance.|Merci et à bientôt !",
    "trades": "Équipements|Distribution|Services|Industrie|Bâtiment",
    "shops": "Marché|Épicerie|Supérette",
    "goods": (
        "Papier A4, 500 feuilles|Cartouche de toner noir|Vis hexagonale M8 x 40, zinguée|"
        "Dalle LED 60 x 60|Gants de protection|Câble réseau 2,5 m|"
        "Fauteuil de bureau avec accoudoirs réglables et soutien lombaire|Carton d'expédition|"
        "Trépied de station totale|Peinture blanche, 10 l|Vanne à bille 3/4|Carnet de factures"
    ),
    "services": (
        "Conseil|Installation et mise en service|Maintenance du site web|Conseil fiscal|"
        "Formation sur site|Gestion de projet, phase 2|"
        "Conception du catalogue de printemps, deux séries de corrections comprises|"
        "Dépannage urgent"
    ),
    "groceries": (
        "Lait 1L|Baguette|Café 250g|Pommes|Piles AA|Huile d'olive|Oeufs x12|Savon|Eau 1,5L|Comté"
    ),
    "piece": "pce|u|lot",
    "hour": "h|heure",
    "notes": (
        "N° de série 4###-####|Bon de livraison 7####|Garantie 24 mois|"
        "Centre de coût 4###, projet 1##|Comme convenu avec votre service technique. Tout "
        "dépassement est facturé à part, 85,00 de l'heure, après accord écrit.|Livré en 2 fois "
        "selon les stocks ; le reliquat a suivi sous 10 jours ouvrés sans supplément."
    ),
}
