"""The options of a ranking, and ranking stored sites again with them."""
