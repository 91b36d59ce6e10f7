"""The experiments of the two papers, and the papers' methods beside their peers."""
