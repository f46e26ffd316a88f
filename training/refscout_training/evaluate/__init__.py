"""The benchmark protocols, with their baselines."""
