"""From frames to signs that keep their identity and have agreed readings."""
