"""The files that learners write and members read: evaluation weights and move priors."""
