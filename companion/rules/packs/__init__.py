"""What the rules need from a pack: its prompts, their consequences, and the interludes' stock."""
