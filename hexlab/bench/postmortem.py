"""`python -m hexlab.bench.postmortem`."""

from hexlab.review.postmortem import main

if __name__ == "__main__":
    main()
