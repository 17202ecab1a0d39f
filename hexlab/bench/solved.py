"""`python -m hexlab.bench.solved`."""

from hexlab.reviewing.solved import main

if __name__ == "__main__":
    main()
