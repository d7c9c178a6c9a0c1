"""How projects in each language are laid out: where they start, and how they are built."""
