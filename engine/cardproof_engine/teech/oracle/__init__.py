"""What a list of moves must hold, found with the proved kernels and none of the generators."""
