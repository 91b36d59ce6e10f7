"""Time, memory and space, beside the usual alternatives."""
