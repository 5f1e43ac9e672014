"""The Rotations, Lineups, Players and Outlook pages."""
