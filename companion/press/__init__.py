"""Make the exported book, as PDF, EPUB, HTML or Markdown."""
