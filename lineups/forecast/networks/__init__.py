"""The small neural networks that forecast each player's share of the time, and then each unit's."""
