"""Results as a static site, which works offline from a file."""
