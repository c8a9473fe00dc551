"""Simulated play, settled by the real engine: the demo casino, and data for benchmarks."""
