"""Reference move lists, built from the proved kernels and none of the move generators."""
