"""A site from a folder of saved pages, as wget, HTTrack or a browser leaves them."""
