"""Giving each record one content type."""
