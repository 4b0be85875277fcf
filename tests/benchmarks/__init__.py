"""Measurements that are run by hand; see docs/figures.md."""

import companion.cli  # noqa: F401 (limits threads before NumPy loads, as the command does)
