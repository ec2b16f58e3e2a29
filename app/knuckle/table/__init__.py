"""The live table: a game on disk, the camera and buttons that feed it (`rig`), and its `routes` and page."""
