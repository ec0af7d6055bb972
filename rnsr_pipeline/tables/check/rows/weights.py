"""What each feature adds to a reading of the rows, in powers of ten.

A reading in which every row is an item scores nothing. Arithmetic adds its digits of agreement, so
words and styles decide only where it is weak. `benchmarks/fit_rows.py` fits these again.
"""

DOUBT = 1.3  # a reading within this of the best is over a twentieth as likely, and is mentioned

WEIGHTS = {
    # How much a row looks like a total before any arithmetic.
    "any_row": -2.3,
    "says_only_total": 5.8,
    "says_carried": 5.0,
    "says_total": 3.5,
    "says_running": 2.6,
    "says_all": 2.6,
    "says_all_at_an_end": 4.0,
    "says_closing": 3.0,
    "says_result": 2.4,
    "is_a_balance": 1.4,
    "hints_at_result": 0.7,
    "has_no_label": 2.8,
    "repeats_its_heading": 2.8,
    "has_sum_formula": 5.0,
    "is_bold": 1.6,
    "is_under_a_rule": 0.9,
    "is_outdented": 1.4,
    "heads_indented_rows": 3.0,
    "is_in_outer_column": 1.5,
    "lacks_a_cell": 0.8,
    "lacks_the_shape": 2.4,
    "is_a_whole_share": 3.0,
    "is_last": 0.5,
    "is_dated": -1.0,
    "has_quantity_and_price": -1.5,
    "is_proved_a_line": -4.0,
    "most_for_looks": 3.5,
    # The shape of a sum.
    "starts_within_a_group": -1.1,
    "final_total_leaves_out_rows": -2.0,
    "deducts_as_labelled": -0.3,
    "subtracts": -0.8,
    "subtracts_unannounced": -1.2,
    "skips_rows": -2.2,
    "is_any_combination": -3.0,
    "stands_above": -0.5,
    "is_unmarked_pair": -0.5,
    "follows_an_unmarked_sum": 1.7,
    "shares_a_category": 2.0,
    "is_a_product": -1.0,
    "multiplies_the_total_above": 2.5,
    "most_for_one_term": 1.3,  # two items in a row are often equal
    "most_for_a_difference": 4.5,
    "is_an_unmarked_copy": -0.9,
    "most_for_a_lone_sum": 0.9,  # unmarked and in one column, it may be a matching gift
    # A sum that fails.
    "fails": -1.7,
    "fails_again": -0.4,
    "most_with_several_failures": 2.5,
    "fails_unnamed": -1.5,
    "slips_in_a_named_result": 2.4,
    "fails_at_the_end": 0.6,
    "closes_an_opening_balance": 1.5,
    "slips_in_its_own_group": 1.5,
    "fails_as_a_plain_total": 1.2,
    "misses_narrowly": 0.6,
    "outweighs_its_terms": 0.2,
    "is_below_a_term": -0.5,
    "fails_across_a_heading": -1.5,
    # A total whose parts are not shown.
    "is_stated": -0.6,
    "is_stated_after_smaller_rows": -0.8,
    "is_stated_after_a_larger_row": -2.0,
    "is_stated_at_the_end": -0.5,
    "is_stated_without_a_name": -1.5,
    "is_stated_in_a_priced_list": -1.0,
    "is_stated_first_of_its_group": -2.2,
    "is_stated_but_bare": -2.4,
    "is_stated_for_all": -1.6,
    "follows_a_stated_total": 0.5,
    # Rows that are neither items nor totals.
    "says_of_which": 3.0,
    "says_including": 0.1,
    "exceeds_its_whole": -3.0,
    "is_a_percentage": 4.0,
    "says_only_a_statistic": 1.5,
    "says_a_statistic": -1.5,
    "is_a_true_statistic": 2.2,
    "is_an_unnamed_mean": -3.2,
    "numbers_the_columns": 4.0,
    "holds_codes": -0.4,
    "says_code": 2.5,
    "is_written_otherwise": 2.5,
    # Rows that give the same money again.
    "restates": -0.9,
    "most_for_restating": 0.4,  # so do the two sides of a balance sheet
    "is_a_summary": 2.6,
    # The whole reading.
    "every_item_is_in_a_group": 1.3,
    "leaves_items_loose": -0.4,
}
