"""Each proposer offers candidate tables from one kind of evidence, and judges none of them."""
