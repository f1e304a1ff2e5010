"""Choose, download and talk to a language model, on this machine or on a server."""
