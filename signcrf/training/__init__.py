"""Labels, rendering, fitting and evaluation."""
