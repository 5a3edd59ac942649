"""Guesswork: finding proofs and witnesses. A mistake here can cost a verdict, but cannot make one wrong."""
