"""Photos and videos, as upright pictures with times."""
