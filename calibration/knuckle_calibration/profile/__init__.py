"""What is known about one camera over one tray, and its file."""
