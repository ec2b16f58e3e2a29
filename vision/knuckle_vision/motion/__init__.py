"""From frames to throws: `tracks` follows the pieces, `step` decides what happened, and `watcher` joins the two."""
