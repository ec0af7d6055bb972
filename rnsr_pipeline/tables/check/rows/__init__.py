"""One parse of a table's rows into a tree of sums, which decides what a plain SUM() adds up."""
