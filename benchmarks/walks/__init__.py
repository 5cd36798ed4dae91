"""Simulated walks with known truth, through the device's real loop."""
