"""A site's key sentences: find the whole ones, describe the likeliest, rate them and choose a varied few."""
