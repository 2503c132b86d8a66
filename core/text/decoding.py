"""Bytes to text."""

from charset_normalizer import from_bytes

from core.errors import Refusal

# What English-language systems save. Among all code pages, one accent in a short file is too little to choose by.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes, name: str) -> str:
    """The text of the file that the user knows as `name`."""
    # Symbols and separators count as noise to the detector, so its noise threshold is lifted.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=10)
    # Bytes that are valid UTF-8 are hardly ever anything else, however odd their characters look.
    match = next((it for it in matches if "utf_8" in it.could_be_from_charset and b"\0" not in data), matches.best())
    if match is None:
        raise Refusal(f"{name} is not text in an encoding that Milepost reads. Save it as UTF-8.")
    return str(match)
