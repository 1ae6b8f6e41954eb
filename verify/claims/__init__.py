"""Claims: their shape, how they are checked, and the built-in statements."""
