"""How much each feature speaks for a table, or against it. `benchmarks/fit_finder.py` fits them.

A candidate is a table if its weights add up to more than zero.
"""

WEIGHTS = {
    # Who proposed it.
    "rulings": 2.2,
    "aligned_figures": 2.0,
    "aligned_words": 1.6,
    "tags": 1.4,
    "carried_header": 1.4,
    "printed_total": 0.6,
    # Arithmetic.
    "adds_up": 6.0,
    "multiplies": 3.0,
    # Its cells.
    "has_header": 0.6,
    "has_amounts": 1.0,
    "labels_with_colons": -4.0,
    "mixed_columns": -1.5,
    "empty_cells": -3.0,
    "codes_in_header": -3.0,
    "sentence_in_header": -2.0,
    "few_rows": -3.0,
    "narrow": -2.3,
    "many_rows": 2.0,
    "full_header": 1.6,
    "bold_header": 2.0,
    "prose": -6.0,
    "amounts_left_out": -2.5,
    "rows_without_amount": -2.0,
    "repeated_letterhead": -20.0,
    # Its likeness to what is no table.
    "like_contents": -12.0,
    "like_chart": -12.0,
    "like_letterhead": -5.0,
    "values_in_header": -5.0,
    # Rulings that are not those of cells.
    "curves_in_frame": -20.0,
    "mostly_empty_boxes": -20.0,
    "rows_not_ruled": -20.0,
    "columns_not_ruled": -20.0,
    "only_headings": -20.0,
    "rows_go_on_outside": -20.0,
    "header_outside": -20.0,
    "boxed_form": -20.0,
    # Words that only happen to stand in columns.
    "labelled_lines": -20.0,
    "signatures": -20.0,
    "columns_of_prose": -20.0,
    "too_few_full_rows": -20.0,
}

CLOSE = 0.8  # a rival that is worth this share of the winner is shown to the user
