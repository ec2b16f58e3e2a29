"""What the commands share: their options, and how they print and fail."""
