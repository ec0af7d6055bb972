"""What a text claims: its figures and dates, each with what its sentence says of it."""
