"""The pieces of evidence that a claim may be bound to."""
