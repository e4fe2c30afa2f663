"""Statistics, tables, figures and reports, from stored rows. Nothing here searches."""
