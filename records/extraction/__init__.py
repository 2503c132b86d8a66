"""Finds the values of fields in a text. engine.py has the steps, and docs/extraction.md the method."""
