"""Reading, keys, sweeps and limits, once for every study."""
