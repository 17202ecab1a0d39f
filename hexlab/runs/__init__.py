"""From a plan to a finished `Run`. The command line and the Python API share these steps."""
