"""The Rotations, Lineups and Players pages: what a team did."""
