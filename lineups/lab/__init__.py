"""Any Markov chain as files, and the small cases of the Chain lab."""
