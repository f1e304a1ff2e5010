"""`python -m companion` is the `grimoire` command."""

from companion.ui.cli import main

if __name__ == "__main__":
    main()
