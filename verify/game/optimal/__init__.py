"""The split/merge game solved exactly, by minimax over version spaces."""
