"""What can be proved about a position without playing it out: inferior cells and connections."""
