"""Each game once and each player once, with their dates and box scores."""
