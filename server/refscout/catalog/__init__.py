"""Venues: names, aliases and facts."""
