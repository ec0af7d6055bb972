"""The answer loop, its tools, batches and trajectories."""
