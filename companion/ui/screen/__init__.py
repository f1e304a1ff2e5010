"""The full-screen front end: one main screen, which shows one panel at a time."""
