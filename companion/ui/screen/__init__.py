"""The full-screen table: one desk, on which one panel at a time is laid."""
