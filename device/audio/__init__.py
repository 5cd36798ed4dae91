"""Voices give samples; one speaker pans them and plays them through a sink."""
