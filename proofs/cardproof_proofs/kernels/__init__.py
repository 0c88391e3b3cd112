"""The source of the engines' kernels, run on unknown values and held to the models."""
