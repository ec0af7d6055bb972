"""What each feature adds to a candidate, as log odds. A candidate that scores below 0 is dropped.

Arithmetic weighs most; words and styles decide where it is silent. `benchmarks/fit_records.py` fits
these again.
"""

from collections.abc import Iterable
from typing import TypeVar

Features = dict[str, float]
T = TypeVar("T")

CLOSE_SECOND = 1.0  # another total within this of the best is a doubt

PAIR = {  # a label and a value
    "inline": 0.0,
    "beside": -2.0,
    "above": -2.8,
    "colon": 2.6,
    "colon_apart": 2.6,
    "known_label": 1.2,
    "lower_case_label": -0.8,
    "in_sentence": -2.5,
    "datum": 1.3,
    "fitting_value": 1.5,
    "unfitting_value": -2.5,
    "value_is_label": -4.0,
    "value_is_sentence": -1.5,
    "other_weight": 0.9,
    "set_like_a_sure_pair": 2.1,
    "value_among_labels": -4.0,
    "alone_in_a_box": 3.2,
    "label_of_the_next_box": -3.0,
    "far_beside": -0.6,
    "two_column_box": 1.3,
    "more_figures_beside": -2.0,
    "page_number": -1.5,
    "far_below": -0.6,
    "out_of_line": -1.0,
    "row_of_labels": 1.6,
    "heads_a_column": -5.0,
    "value_has_own_label": -3.0,
}
TITLE = {
    "title": 2.2,
    "larger_type": 3.0,
    "bold": 0.4,
    "capitals": 0.8,
    "lower_case": -3.0,
    "down_the_page": -1.6,
    "unknown_words": -1.7,
    "other_words": -3.0,
    "labels_a_value": -1.0,
    "among_other_labels": -0.8,
    "heads_a_column": -4.0,
    "often_a_reference": -1.4,
    "among_the_lines": -2.5,
    "beside_amounts": -3.0,
}
NUMBER = {
    "pair": 0.6,
    "names_the_kind": 2.0,
    "names_a_like_kind": 1.2,
    "says_number": 0.3,
    "says_document": 1.0,
    "says_reference": -1.0,
    "unknown_words": -2.6,
    "other_words": -6.0,
    "in_the_title": 0.5,
    "names_what_it_credits": -2.0,
    "not_an_order": -6.0,
    "among_the_lines": -2.0,
    "has_a_better_label": -3.0,
    "short": -1.2,
    "down_the_page": -0.5,
}
DATE = {
    "date": 2.0,
    "with_a_time": 0.4,
    "in_a_sentence": -1.5,
    "down_the_page": -0.8,
    "one_of_several_on_its_row": -1.6,
    "in_a_long_row": -0.8,
    "among_the_lines": -0.6,
    "says_date": 1.6,
    "names_the_kind": 2.0,
    "says_printed": -2.0,
    "unknown_words": -0.7,
    "says_another": -4.5,
}
ISSUER = {
    "name": -1.0,
    "labelled_seller": 4.5,
    "labelled_buyer": -6.0,
    "labelled_consignee": -6.0,
    "legal_form": 1.4,
    "heads_an_address": 0.8,
    "first_on_the_page": 1.2,
    "address_on_its_line": 1.6,
    "under_a_return_address": -3.0,
    "contact_details": 0.8,
    "for_the_attention_of": -2.0,
    "larger_type": 1.5,
    "value_of_a_label": -1.5,
    "labels_a_value": -2.0,
    "in_the_footer": 1.2,
    "is_a_bank": -3.0,
    "within_a_block": -0.8,
    "on_the_right": 0.3,
    "echoed_in_a_logo": 1.5,
    "with_the_other_party": 0.8,
    "in_a_web_address": 1.8,
}
RECIPIENT = {
    "name": -1.2,
    "labelled_seller": -6.0,
    "labelled_buyer": 6.0,
    "labelled_consignee": 0.3,
    "legal_form": 0.6,
    "heads_an_address": 1.6,
    "first_on_the_page": -0.3,
    "address_on_its_line": -1.0,
    "under_a_return_address": 3.0,
    "contact_details": -0.3,
    "for_the_attention_of": 1.5,
    "larger_type": -0.8,
    "value_of_a_label": -0.5,
    "labels_a_value": -2.0,
    "in_the_footer": -2.0,
    "is_a_bank": -1.0,
    "within_a_block": -1.6,
    "on_the_right": -0.2,
    "echoed_in_a_logo": -1.0,
    "in_a_web_address": -0.8,
}
LINES = {  # a run of amounts in a column
    "add_up": 1.5,
    "several": 2.5,
    "how_many": 0.7,
    "sum_has_no_label": -1.5,
    "left_out": -2.5,
    "ends_in_a_deduction": -4.0,
    "listed": 0.8,
    "headed_amount": 0.8,
    "headed_otherwise": -4.0,
    "goes_past_a_subtotal": -6.0,
    "after_their_sum": -1.0,
    "called_adjustments": -5.0,
    "called_otherwise": -9.0,
    "whole_numbers": -1.5,
    "no_words": -1.0,
}
TOTAL = {  # a total, with the lines and adjustments that lead to it
    "called_total": 2.5,
    "called_due": 2.2,
    "called_net": 1.5,
    "called_gross": 1.5,
    "called_subtotal": -1.0,
    "called_nothing": -1.5,
    "says_final": 1.0,
    "unknown_words": -0.6,
    "in_text": -1.0,
    "whole_number": -1.5,
    "zero": -4.0,
    "lines": 1.0,
    "adjusted": 3.5,
    "labelled_terms": 0.3,
    "tax_is_left_over": -3.0,
    "discount_is_left_over": -2.0,
    "subtotal_has_no_label": -1.5,
    "withholds": 2.5,
    "many_terms": -1.2,
    "includes_its_tax": 3.2,
    "unlabelled_terms": -1.0,
    "terms_from_rates": -0.8,
    "a_cent_out": -1.5,
    "nothing_leads_to_it": -2.0,
    "subtotal_called_total": -0.5,
    "deducts_a_payment": -4.5,
    "tender_less_change": 5.0,
    "paid_in_full": 1.2,
    "printed_again": 0.2,
    "later_totals_unexplained": -2.0,
    "other_totals_unexplained": -0.5,
}


def weigh(features: Features, weights: dict[str, float]) -> float:
    return sum([weights[name] * value for name, value in features.items() if value])


def best_of(candidates: Iterable[tuple[T, Features]], weights: dict[str, float]) -> T | None:
    scored = [(weigh(features, weights), each) for each, features in candidates]
    score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if score > 0 else None
