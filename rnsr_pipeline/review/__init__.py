"""What needs a second look: the report, reviews, and asking the vision model again."""
