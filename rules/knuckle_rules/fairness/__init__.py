"""Tests throws for bias, in a way that stays valid when someone looks after every throw."""
