"""The paper behind the fixed chain: its `experiments`, computed afresh, and its `printed` results."""
