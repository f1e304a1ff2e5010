"""Read and check packs, locations and rulesets, and fill in their prompts."""
