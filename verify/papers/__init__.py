"""The bundled sources: a folder each, with a verifier module per result."""
