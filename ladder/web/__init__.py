"""The site: pages, static files, and the replay viewer."""
