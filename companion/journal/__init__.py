"""What is stored: the log, the Markdown pages, drafts, the lock and the search index."""
