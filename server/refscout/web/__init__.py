"""The HTTP front: the JSON API and the web page."""
