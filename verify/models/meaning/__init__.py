"""What a formula means in a given model. A `refuted` verdict rests on this package and on `confirming`."""
