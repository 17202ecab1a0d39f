"""Games played on to the end: uniformly at random, or with learned replies."""
