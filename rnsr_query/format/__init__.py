"""The corpus.db format: its schema, its versions, its digest and its working layer."""
