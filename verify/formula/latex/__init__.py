"""LaTeX to trees, in three stages: tokens, forms that know no types, and the typed tree."""
