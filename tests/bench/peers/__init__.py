"""Weekly centroids on other stream processors.

Each keeps a week's sum of points and its plays, which is less than Segue does: none checks a
listen, stores it, drops a repeat, resolves a spelling or finds the week's deviation.
"""
