"""From sign regions to text: word outlines, the recogniser and reading order."""
