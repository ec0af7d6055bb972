"""Render tables whose truth is known, and score what an ingest makes of them.

A seed picks a locale, a content (`contents`) and a style (`styles`), which one of `renderers`
turns into a file. To add a kind of table, write a function that returns a `model.Table` and list
it in `contents.SETS`. That changes which table each seed of its set gives, and so any floors.

    python -m tests.generator plain 0 240 -v
"""
