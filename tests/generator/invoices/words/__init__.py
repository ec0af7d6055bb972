"""What documents say in each language. A bar parts synonyms; `{tax}` is the name of the tax."""

from random import Random

from tests.generator.invoices.words import english, french, german, italian, spanish

WORDS = {
    "en-US": english.WORDS | english.AMERICAN,
    "en-GB": english.WORDS,
    "de-DE": german.WORDS,
    "de-CH": german.SWISS,
    "fr-FR": french.WORDS,
    "es-ES": spanish.WORDS,
    "it-IT": italian.WORDS,
}


def synonyms(locale: str, key: str) -> list[str]:
    return WORDS[locale][key].split("|")


def phrase(locale: str, seed: int, key: str, **values: str) -> str:
    """One of the synonyms, and always the same one for a seed."""

    def pick(name: str) -> str:
        return Random(f"{seed} {name}").choice(synonyms(locale, name))

    return pick(key).format(tax=pick("tax"), **values)
