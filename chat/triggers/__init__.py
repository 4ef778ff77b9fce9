"""What starts a published graph with nobody chatting: webhooks and schedules."""
