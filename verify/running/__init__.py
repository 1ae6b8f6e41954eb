"""How a search runs: within a budget, in this process or in a supervised worker."""
