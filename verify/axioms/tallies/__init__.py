"""What the engines report to: one tally for each way in which a property is checked."""
