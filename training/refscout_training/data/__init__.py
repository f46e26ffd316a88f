"""Loaders for the data sets."""
