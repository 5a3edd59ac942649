"""Numbers that carry their error: floats for the search, Arb balls for the verdict."""
