"""Small things that every package needs: errors, paths, files, settings and prose."""
