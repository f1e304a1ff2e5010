"""The AI that asks, remembers and suggests."""
