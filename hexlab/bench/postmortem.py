"""`python -m hexlab.bench.postmortem`."""

from hexlab.reviewing.postmortem import main

if __name__ == "__main__":
    main()
