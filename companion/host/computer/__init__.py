"""A computer as the host: threads, processes, file locks, Typst and Pillow."""
