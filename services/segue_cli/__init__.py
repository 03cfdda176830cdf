"""The `segue` command and the local runtime."""
