"""Check a paper as it is: from its LaTeX source to the status of each link, and to findings."""
