"""The thesis's own measures (chapter 3) and its future work (section 4.1)."""
