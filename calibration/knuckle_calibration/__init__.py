"""Lens and tray geometry."""
