"""Signing in, roles and tokens. core/visibility.py says what a visitor may then see."""
