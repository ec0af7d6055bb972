"""Makes `examples/matter` and its questions: `python -m examples.generator`. All of it is invented."""
