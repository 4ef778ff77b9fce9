"""Accounts: signing in, single sign-on, the right to build, merging and removing them, and the administrator's page."""
