"""One module for each source format. None holds any logic about who is on court."""
