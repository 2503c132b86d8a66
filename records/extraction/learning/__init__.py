"""Learning from reviewed values."""
