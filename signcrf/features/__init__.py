"""What the lattice sees: the paper's statistics, or a small network."""
