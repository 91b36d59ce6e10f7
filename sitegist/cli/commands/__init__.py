"""A module for each subcommand, under its name."""
