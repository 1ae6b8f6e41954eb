"""One guard for all users' code: its answers must depend on its arguments alone.

`guard` is the way in. It takes a `snapshot` of all that the code can reach, with the help of what
its `source` shows, and looks for changes afterwards. If there are any, it records the `calls` and
makes them again from the state as it was. `entropy` notices unseeded generators, `inspection` and
`other_seeds` the clock and the hash seed, and `loading` any of these while a file is imported.
"""
