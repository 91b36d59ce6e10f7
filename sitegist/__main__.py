"""`python -m sitegist`, for where the `sitegist` command is not on the PATH."""

from sitegist.cli.main import main

if __name__ == "__main__":
    main(prog_name="sitegist")
