"""Recognises the text in scans and photographs, with Tesseract, in the reader's own process."""

PIXELS_A_POINT = 300 / 72
