"""Finds the values of fields in a text. engine.py has the steps, and docs/reference/methods.md the method."""
