"""Labelled values: a label beside or above its value, in a box, or in a sentence."""
