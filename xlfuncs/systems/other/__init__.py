"""What belongs to no vendor."""
