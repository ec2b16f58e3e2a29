"""From frames to throws: notice motion, track the pieces, and wait for rest."""
