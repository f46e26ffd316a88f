"""Venues, tags and related papers, learned from your own library on your own machine."""

__version__ = "0.1.0"
