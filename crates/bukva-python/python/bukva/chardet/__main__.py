"""`python -m bukva.chardet`, in place of `chardetect`."""

from bukva.chardet.cli import main

if __name__ == "__main__":
    main()
