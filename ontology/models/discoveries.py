"""What discovery has found."""
