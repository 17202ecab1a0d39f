"""Scripts that derive hexlab's own data and constants. Only a maintainer runs them."""
