"""The memory of a user's search, and the kernels that it calls. They are compiled only once."""
