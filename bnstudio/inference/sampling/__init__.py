"""The approximate methods: samplers, belief propagation and annealing."""
