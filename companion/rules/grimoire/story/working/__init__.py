"""[House] The last working: a finale in which what luck withholds is bought with the story."""
