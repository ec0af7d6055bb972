"""Read-only SQL, and sums that are guarded against misleading."""
