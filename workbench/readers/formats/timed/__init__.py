"""Transcripts of whole recordings: subtitles, NIST's time-marked files, and folders with a file for each."""

from functools import partial

from workbench.readers.formats.timed import files
from workbench.readers.sheet import Format

# `files.format_of` recognises them, since that depends on what a file was given for.
FORMATS = {name: Format(partial(files.read, name)) for name in files.PARSERS}
