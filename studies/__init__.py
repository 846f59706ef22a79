"""Studies: from a file to a grid of runs, carried out here, in worker processes or on a cluster."""
