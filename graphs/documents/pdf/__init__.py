"""Reads PDF files. PDFium tells what stands where on a page, and `layout` makes rows and paragraphs of it."""
