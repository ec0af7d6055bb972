"""Invoices, receipts and their kin."""
