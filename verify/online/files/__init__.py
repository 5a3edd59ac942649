"""Readers for users' graphs and losses. Each refusal names the file and the place."""
