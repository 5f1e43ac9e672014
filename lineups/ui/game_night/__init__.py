"""The Next game, Game and Planner pages."""
