"""`python -m hexlab.bench.solved`."""

from hexlab.review.solved import main

if __name__ == "__main__":
    main()
