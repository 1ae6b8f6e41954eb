"""Results as text for a terminal. Each kind of evidence has a module of its name, with `show`."""
