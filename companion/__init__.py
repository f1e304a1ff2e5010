"""The GRIMOIRE companion."""

__version__ = "1.0.0"
