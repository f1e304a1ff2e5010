"""Find the earlier passages that bear on a prompt or a question."""
