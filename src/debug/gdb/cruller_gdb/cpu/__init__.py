"""The CPU device, whose work-items are fibers on one thread of the process."""
