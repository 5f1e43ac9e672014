"""Five-player units: what a team played, what it will play, and what it would have to change."""
