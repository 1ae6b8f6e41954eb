"""The split/merge game: its players, its referee, and the engines that search it."""
