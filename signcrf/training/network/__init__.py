"""Training of the default model. The only package that imports torch."""
