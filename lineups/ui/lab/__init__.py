"""The Chain lab, and the paper's figures."""
