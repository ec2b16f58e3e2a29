"""The hardware round a table: the camera, the tray, its bank zone and the hold buttons."""
