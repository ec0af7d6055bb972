"""The pipeline in Dagster. Assets are thin wrappers around the functions that `rnsr ingest` calls."""
