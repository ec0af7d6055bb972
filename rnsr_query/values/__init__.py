"""The one grammar of numbers, dates, periods, currencies and units."""
