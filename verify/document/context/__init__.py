"""What the words around a formula say: which relations are claims, and what each may rest on."""
