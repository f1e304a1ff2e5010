"""Views turned into lines of styled text. Nothing here knows of keys, or of Textual."""
