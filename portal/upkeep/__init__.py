"""Keeping a site whole: backups, drift between its parts, and clearing away what is old."""
