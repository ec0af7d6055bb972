"""What a person looks after: the report, reviews, retries and pruning."""
