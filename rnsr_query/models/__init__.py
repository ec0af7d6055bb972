"""The one gateway to model providers."""
