"""`python -m worker.jobs DEVICE THREADS` is one of the processes that `debate worker` runs."""

import sys

from worker.jobs.searching import SearchingProcess
from worker.logs import log_as_json

log_as_json()
sys.exit(SearchingProcess(device=sys.argv[1], threads=int(sys.argv[2])).run())
