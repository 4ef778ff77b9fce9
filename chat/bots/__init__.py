"""A published graph as a bot in Telegram or Slack."""
