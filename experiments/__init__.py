"""The shipped experiments, which `moveorder run NAME` finds anywhere."""
