"""Properties that hold for any bytes. `make fuzz` searches for faults, and pytest samples."""
