"""Tests of a graph: cases, their checks, running them, and comparing two test runs."""
