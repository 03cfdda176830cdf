"""What a listener may do with their data: take all of it along, and have it erased."""
