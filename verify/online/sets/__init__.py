"""Decision sets, each with an exact oracle for weights of any sign."""
