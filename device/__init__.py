"""The wearable: camera in, speech out."""
