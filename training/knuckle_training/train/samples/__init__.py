"""What each network learns from: its samples, their batches and its loss."""
