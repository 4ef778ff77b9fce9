"""Stand-ins for Telegram and Slack on loopback. Each checks every call against its library's types and its limits."""

from tests.support.messengers.slack import Slack
from tests.support.messengers.telegram import Telegram

STAND_INS = {"telegram": Telegram, "slack": Slack}
