"""Buttons, keys and the spoken menu."""
