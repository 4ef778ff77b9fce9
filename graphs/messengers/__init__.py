"""Telegram and Slack behind one interface. Each library is loaded when a bot first needs it."""
