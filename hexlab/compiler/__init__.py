"""Compiles and checks users' jitted functions, and connects them to the kernels."""
