"""What `knuckle doctor` checks, and what it advises."""
