"""The page of `moveorder play`. A game lives in its browser tab, and each request carries it."""
