"""Errors that are meant for people."""


class Refusal(Exception):
    """Something that Milepost cannot do as asked. The message names the cause and is shown as it is."""
