"""The kinds of subject. Each is a folder here, with a line in `core.catalog.KINDS`."""
