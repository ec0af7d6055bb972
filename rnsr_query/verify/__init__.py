"""The checks that code makes on an answer: quotes, claims and receipts."""
