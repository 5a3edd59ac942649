"""Proposing models. Nothing here is trusted: `meaning` judges whatever it builds."""
