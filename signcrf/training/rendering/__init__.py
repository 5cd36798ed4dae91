"""Rendered signs and sign-free scenes, with exact labels."""
