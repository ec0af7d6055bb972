"""Makes the invented `examples/matter` and its questions: `python -m examples.generator`."""
