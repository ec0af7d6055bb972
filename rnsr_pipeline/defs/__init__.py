"""The pipeline in Dagster. Assets wrap the functions that `rnsr ingest` calls."""
