"""What every learner offers, and the learners that see the whole loss vector."""
