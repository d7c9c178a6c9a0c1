"""Keeping a site running: readiness, metrics, retention, backup and restore."""
