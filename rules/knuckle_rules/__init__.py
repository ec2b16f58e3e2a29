"""Games, notation and odds. Nothing here knows of pictures."""
