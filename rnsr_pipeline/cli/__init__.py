"""The pipeline's commands, which `rnsr` finds through entry points."""
