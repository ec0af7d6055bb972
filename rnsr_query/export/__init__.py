"""Relations and queries as files for other programs."""

FORMATS = ("csv", "xlsx", "parquet", "duckdb", "html")
