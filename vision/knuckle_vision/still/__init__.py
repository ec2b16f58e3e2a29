"""From one picture to a reading: detect, classify, judge."""
