"""Where a model's code runs. The child only computes: every tool is a call to the parent."""
