"""Workbooks and CSV files. A module for each format gives typed `cells`, among which `tables` finds the tables."""
