"""Prints a line for each measurement of one application: its name, "ok", a value and a unit."""

import importlib
import sys

for name, value, unit in importlib.import_module(f"applications.{sys.argv[1]}").measure():
    print(name, "ok", value, unit, flush=True)
