"""Everything that a verdict rests on. Nothing here imports the search.

One convention runs through it. A term is a partial function, and a statement about a term is a statement
about the points where it is defined. A rewritten term may be defined at more points, never at fewer.
"""
