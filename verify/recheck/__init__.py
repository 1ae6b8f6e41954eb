"""The trusted core. It replays evidence with no search, and loads no oracle."""
