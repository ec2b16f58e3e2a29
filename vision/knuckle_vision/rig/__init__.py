"""What a fixed camera learns of its rig during play: the empty tray, the pieces' size and colours, and its tilt."""
