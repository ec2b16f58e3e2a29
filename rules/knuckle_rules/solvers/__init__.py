"""Best play, worked out exactly. Games import these late, so that scoring never waits for numpy."""
