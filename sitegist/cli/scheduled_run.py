"""The process of one scheduled run: `python -m sitegist.cli.scheduled_run DESTINATIONS NAME`, the first as JSON."""

import json
import sys
from functools import partial

from sitegist.cli.output.digest import write_digest
from sitegist.schedules.delivery import Destinations, deliver
from sitegist.schedules.job import main

if __name__ == "__main__":
    destinations = Destinations(**json.loads(sys.argv[1]))
    sys.exit(main(sys.argv[2], partial(deliver, to=destinations, write_digest=write_digest)))
