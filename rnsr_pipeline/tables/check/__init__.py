"""Prove a table with its own arithmetic."""
