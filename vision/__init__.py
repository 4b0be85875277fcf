"""From pixels to table views. Knows no game."""

import os

# Libraries that report to their makers read these when they are imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
# So does OpenCV. It and FFmpeg would add their own lines to our one-line errors.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
