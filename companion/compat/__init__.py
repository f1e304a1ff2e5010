"""Keep scripts working that import the modules of release 1.0 by their old names."""
