"""Plumbing that is not about Hex: files, paths, text, digests, timing and processes."""
