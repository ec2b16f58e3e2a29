"""Each module makes one sort of labelled picture or clip from a seed."""
