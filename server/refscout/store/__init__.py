"""SQLite files: the cache of papers and vectors, and the user's own data."""
