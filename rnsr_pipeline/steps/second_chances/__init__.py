"""Other extractors' attempts at a table that failed its checks."""
