"""`oddsmith serve`: a local page and a JSON API, over the public commands."""
