"""PLOME (Liu et al. 2021): its network, noise and training task."""
