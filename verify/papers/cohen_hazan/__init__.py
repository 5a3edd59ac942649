"""Cohen and Hazan, Following the Perturbed Leader for Online Structured Learning."""
