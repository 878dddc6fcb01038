"""`jiaodui batch`: corrects a corpus with Ray Data."""

import os

# Ray reads these as it is imported. Its core logs routine advice as errors, and it would report usage to its makers.
os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
# Workers that Ray starts here would otherwise starve beside any other busy program.
os.environ.setdefault("RAY_worker_niceness", "0")
