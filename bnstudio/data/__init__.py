"""Tables of cases: reading them, the recipe that interprets them, binning, matching to a network."""
