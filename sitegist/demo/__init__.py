"""The small website that `sitegist demo` crawls, and its server."""
