"""What to say and when. Pure logic: the time is always an argument."""
