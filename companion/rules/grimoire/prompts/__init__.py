"""Ask a prompt, offer its choice, and apply what that costs."""
