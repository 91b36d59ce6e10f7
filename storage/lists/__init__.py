"""The files that rows came from: their names, their moves, and their lines that could not be read."""
