"""The search for proofs about means. `families/chance.py` puts these parts together."""
