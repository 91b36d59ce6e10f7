"""Train the models that choose a site's name, description and key sentences."""
