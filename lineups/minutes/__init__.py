"""Who is available, and each player's and unit's expected share of the time.

context          `League` and `ForecastContext`: all that a model may know
features         named features, and the stored weights that were fitted on them
availability     each player's chance of being fit, and its features
player_features  what the player network is told; `unit_features`, the unit network
layers           the networks, for NumPy and JAX alike; `parameters` loads their weights
players, units   their shares, under the user's requests
margins          the expected margin that those shares give
"""
