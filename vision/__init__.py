"""From pixels to table views. Knows no game."""

import os

# Libraries that report to their makers read these when they are imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
