"""Statistics, tables, figures and the HTML page. Nothing here knows a study."""
