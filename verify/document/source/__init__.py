"""From the files of a paper to its sentences, formulas and blocks. No formula is interpreted here."""
