"""Here and not in the package's metadata, which is slow to look up."""

VERSION = "0.1.0"
