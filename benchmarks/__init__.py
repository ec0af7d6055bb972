"""Measurements that are too slow or too noisy for tests. docs/benchmarks.md has the results."""
