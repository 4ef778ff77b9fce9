"""Turns words and lines that have only a place on a page into Markdown. It serves PDF files and scans alike."""
