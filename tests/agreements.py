"""Short agreements and forms whose values are known."""

import random
from datetime import date, timedelta

STATES = ["New York", "Ohio", "Delaware", "Texas", "Oregon", "North Carolina", "Utah", "Maine"]
_STARTS = ["Bram", "Cold", "Dray", "Elm", "Fen", "Gorse", "Holl", "Ket", "Lark", "Marl", "Orr"]
_ENDS = ["bury", "wick", "stow", "field", "mere", "gate", "thorpe", "holm", "den"]
_TRADES = ["Tools Inc.", "Freight LLC", "Foods Corp.", "Optics Ltd.", "Holdings Inc."]
_OPENINGS = [
    "This Agreement is made as of {day} between {0}, a {home} corporation, and {1}.",
    'This Agreement takes effect on {day}, by and between {0} (the "Discloser") and {1}.',
    "{0}, of {home}, and {1} enter into this Agreement effective {day}.",
]
_LAWS = [
    "This Agreement is governed by the laws of the State of {}.",
    "The laws of {} govern this Agreement, without regard to conflicts of law.",
]
_TERMS = ["This Agreement expires {} years after it takes effect.", "Its term is {} years."]
_OTHERS = [
    "The parties first met on {earlier}, at offices in {home}.",
    "Neither party will hire the staff of the other for 12 months.",
    "Notices are due within 30 days, and go to the General Counsel.",
]
COLUMNS = {"signed": "date", "law": "text", "parties": "list", "term": "duration"}


def agreement(seed):
    """Its text, and its row as a person would type it."""
    rng = random.Random(seed)
    parties = [f"{s}{rng.choice(_ENDS)} {rng.choice(_TRADES)}" for s in rng.sample(_STARTS, 2)]
    day = date(2015, 1, 1) + timedelta(rng.randrange(3000))
    law, home = rng.sample(STATES, 2)
    years = rng.choice([2, 3, 5, None])
    earlier = day - timedelta(rng.randrange(20, 400))
    facts = {"day": f"{day:%B %d, %Y}", "earlier": f"{earlier:%B %d, %Y}", "home": home}
    clauses = [rng.choice(_LAWS).format(law), *(text.format(**facts) for text in _OTHERS)]
    clauses += [rng.choice(_TERMS).format(years)] * bool(years)
    rng.shuffle(clauses)
    opening = rng.choice(_OPENINGS).format(*parties, **facts).replace("..", ".")
    row = [day.isoformat(), law, "; ".join(parties), f"{years} years" if years else ""]
    return "\n\n".join(["Confidentiality agreement", opening, *clauses]), row


def agreements(count):
    made = {f"nda-{seed:05}.txt": agreement(seed) for seed in range(count)}
    return {name: text for name, (text, _) in made.items()}, {n: r for n, (_, r) in made.items()}


def examples_csv(rows, count, separator=","):
    lines = [["path", *COLUMNS], *([name, *row] for name, row in list(rows.items())[:count])]
    return "\n".join(separator.join(f'"{value}"' for value in line) for line in lines)


def order_form(buyer="Larkden Foods Corp.", fee="$1,200.50", start="March 4, 2021", more=""):
    return f"Order form\n\nBuyer: {buyer}\nFee: {fee}\nStart date: {start}\nRenews: yes\n{more}"
