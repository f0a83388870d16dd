"""Adds Cruller's `cl` commands to gdb: `source cruller.py`, then `help cl`."""

import os
import sys

if "cruller_gdb" not in sys.modules:
    sys.path.append(os.path.dirname(os.path.realpath(__file__)))
    import cruller_gdb

    cruller_gdb.install()
