"""The live table: a game on disk, the camera and buttons that feed it (`rig`), and its server and page (`web`).

`Store(folder).settled_throws()`, in `knuckle.table.store`, lists the throws that players settled or corrected.
"""
