"""The built-in learners, written through the same shapes as users' own."""
