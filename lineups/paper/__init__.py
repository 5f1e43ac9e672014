"""The tables and figures of the paper behind the fixed chain, computed afresh and set beside the print."""
