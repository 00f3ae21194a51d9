"""Samplers and belief propagation, over what findings leave of the factor graph."""
