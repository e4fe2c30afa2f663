"""Outside engines that speak the Universal Chess Interface, as subjects."""
