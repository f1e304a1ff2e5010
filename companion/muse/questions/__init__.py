"""Ask about an entry: from written lists, or in the words of a server's model."""
