"""Adapters: the answers of numerical engines as numbers that carry their error."""
