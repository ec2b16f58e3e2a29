"""The table over HTTP: who may ask, the routes, and the server."""
