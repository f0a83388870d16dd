"""Runs cruller-bench on several OpenCL drivers side by side, and reports the ratios."""
