"""Arrays in, rankings out. Nothing here reads a file or the network."""
