"""Crawls that repeat: when each is due (`timetable`), what it crawls (`plan`), one run (`job`), and the `scheduler`."""
