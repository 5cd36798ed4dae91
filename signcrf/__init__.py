"""Finds and reads signs in photographs."""
