"""Times real OpenCL programs on the only platform that the loader offers."""
