"""Learners of evaluation weights and move priors, and the runs that train and test them."""
