"""The two electric circuits of a position, and what each move does to them."""
