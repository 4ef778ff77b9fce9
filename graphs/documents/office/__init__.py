"""Documents and slides. A module for each format prepares a file, anydoc parses it, and `blocks` writes Markdown."""
