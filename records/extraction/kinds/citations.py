"""Cited standards and laws."""

import re
from collections import Counter


def cited(text: str) -> Counter[str]:
    """How often each standard or law is cited, by its normal name."""
    return Counter(re.findall(r"\b(?:(?:AASHTO|ASTM) [A-Z] ?\d+|\d+ CFR \d+|RCW \d+\.\d+)", text))
