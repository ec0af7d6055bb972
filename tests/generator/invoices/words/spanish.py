"""Spanish wording."""

WORDS = {
    "invoice": "Factura|Factura|Factura de venta",
    "receipt": "Recibo|Recibo de pago",
    "till_receipt": "Ticket de compra|Ticket|Recibo",
    "credit_note": "Nota de crédito|Factura de abono|Factura rectificativa (abono)",
    "order": "Pedido|Orden de compra|Pedido de compra",
    "quotation": "Presupuesto|Oferta",
    "statement": "Extracto de cuenta|Estado de cuenta",
    "numbered": "{title} nº|{title} N.º|{title} núm.",
    "invoice_number": "Nº de factura|Factura nº|Número de factura|Nº Factura|Núm. factura",
    "number": "Nº|Número|Nº documento",
    "date": "Fecha|Fecha de emisión|Fecha del documento",
    "invoice_date": "Fecha de factura|Fecha factura",
    "due_date": "Vencimiento|Fecha de vencimiento|Fecha vto.",
    "valid_until": "Válido hasta|Fecha de validez",
    "delivery_date": "Fecha de entrega|Entrega",
    "order_number": "Nº de pedido|Su pedido|Pedido|Orden de compra",
    "customer_number": "Código de cliente|Nº cliente|Cód. cliente",
    "currency": "Moneda|Divisa",
    "from": "Emisor|De|Datos del emisor",
    "bill_to": "Facturar a|Dirección de facturación|Datos de facturación",
    "customer": "Cliente|Datos del cliente|Destinatario",
    "supplier": "Proveedor",
    "ship_to": "Dirección de entrega|Enviar a",
    "warehouse": "Almacén central, muelle 2|Recepción de mercancías",
    "position": "Nº|Línea|#",
    "code": "Código|Ref.|Referencia",
    "line_date": "Fecha",
    "description": "Descripción|Concepto|Detalle|Artículo",
    "quantity": "Cantidad|Cant.|Uds.|Unidades",
    "unit": "Unidad|U.M.",
    "unit_price": "Precio|Precio unitario|P. unit.|Precio/ud.",
    "line_discount": "Dto.|% Dto.|Descuento",
    "tax_percent": "{tax}|% {tax}|Tipo {tax}",
    "amount": "Importe|Total|Subtotal",
    "net_amount": "Importe neto|Neto",
    "subtotal": "Subtotal|Suma|Importe bruto",
    "net": "Base imponible|Total neto|Total sin {tax}",
    "discount": "Descuento|Dto. comercial",
    "shipping": "Portes|Gastos de envío|Transporte",
    "tax": "IVA|IVA|I.V.A.",
    "tax_added": (
        "{tax} {percent}|{percent} {tax}|Cuota {tax} ({percent})|{tax} {percent} sobre {net}"
    ),
    "tax_included": "{tax} incluido ({percent})|Incluye {tax} {percent}",
    "tax_amount": "Cuota {tax}|Total {tax}",
    "tax_base": "Base imponible|Base",
    "rounding": "Redondeo",
    "total": "Total|TOTAL|Importe total",
    "taxed_total": "Total con {tax}|Total ({tax} incluido)",
    "invoice_total": "Total factura|Importe de la factura",
    "credit_note_total": "Total abono|Total a abonar",
    "payable": "Total a pagar|Importe a pagar|A pagar",
    "paid": "Anticipo recibido|Entregado a cuenta|Pagado",
    "balance_due": "Pendiente de pago|Resto a pagar",
    "previous_balance": "Saldo anterior",
    "payment": "Pago recibido|Cobro",
    "account_balance": "Saldo de la cuenta|Saldo final",
    "carried_forward": "Suma y sigue",
    "brought_forward": "Suma anterior",
    "page": "Página {page} de {pages}|Pág. {page}",
    "phone": "Tel.|Tfno.",
    "tax_id": "CIF|NIF",
    "cash": "Efectivo|Entregado",
    "change": "Cambio",
    "card": "Tarjeta|Pago con tarjeta",
    "till": "Caja",
    "slip": "Talón de pago|Resguardo de pago",
    "pay_to": "Beneficiario|Pagar a",
    "heading_sentence": "{numbered} {number} de fecha {date}|{numbered} {number} del {date}",
    "order_sentence": "Según su pedido nº {number}.|Correspondiente a su pedido {number}.",
    "quotation_sentence": "Precios según presupuesto nº {number} de fecha {date}.",
    "correction_sentence": "Abono de la factura nº {number} de fecha {date}.",
    "currency_sentence": "Importes expresados en {currency}.",
    "early_payment_sentence": (
        "Descuento por pronto pago del 2 % ({saving}) si paga antes del {date}: {reduced}."
    ),
    "terms_sentence": (
        "Forma de pago: transferencia bancaria.|Rogamos transfieran {amount} a la cuenta indicada."
    ),
    "greeting": "Estimado cliente:|Buenos días:",
    "thanks": "Gracias por su confianza.|¡Muchas gracias!",
    "trades": "Suministros|Distribuciones|Servicios|Montajes|Sistemas",
    "shops": "Mercado|Alimentación|Supermercado",
    "goods": (
        "Papel A4, 500 hojas|Cartucho de tóner negro|Tornillo hexagonal M8 x 40, cincado|"
        "Panel LED 60 x 60|Guantes de protección|Cable de red 2,5 m|"
        "Silla de oficina con brazos regulables y apoyo lumbar|Caja de envío|"
        "Trípode de estación total|Pintura blanca, 10 l|Válvula de bola 3/4|Talonario de facturas"
    ),
    "services": (
        "Consultoría|Instalación y puesta en marcha|Mantenimiento web|Asesoría fiscal|"
        "Formación presencial|Gestión de proyecto, fase 2|"
        "Diseño del catálogo de primavera, con dos rondas de correcciones|Servicio de urgencia"
    ),
    "groceries": (
        "Leche 1L|Pan de barra|Café 250g|Manzanas|Pilas AA|Aceite de oliva|Huevos x12|Jabón|"
        "Agua 1,5L|Queso"
    ),
    "piece": "ud.|uds|caja",
    "hour": "h|hora",
    "notes": (
        "Nº de serie 4###-####|Albarán 7####|Garantía 24 meses|"
        "Centro de coste 4###, proyecto 1##|Según lo acordado con su oficina técnica. Los "
        "trabajos adicionales se cobran aparte a 85,00 la hora, previa aprobación por escrito.|"
        "Servido en 2 entregas según existencias; el resto siguió en 10 días laborables sin "
        "recargo."
    ),
}
