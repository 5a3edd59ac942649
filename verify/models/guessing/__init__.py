"""Which models to try. A fault here can lose a witness, but cannot make a wrong one."""
