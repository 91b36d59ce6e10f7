"""Running a page's scripts, for `--render`. Only `browser` and `tab` load Playwright, at the first page needing it."""
