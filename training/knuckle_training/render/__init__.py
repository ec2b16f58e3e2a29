"""Labelled scenes and throw clips from physics, addressed by seed. Lengths are mm, and z is up."""
