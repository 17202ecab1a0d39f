"""Numba kernels: arrays in, arrays out.

A kernel keeps its state in one struct of fixed-size arrays, which its Python wrapper
allocates. That is a single pointer to pass, and no kernel allocates or counts references.
Long searches run in short slices, so that Python can watch the clock and Ctrl-C.
"""
