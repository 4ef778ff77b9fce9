"""Open WebUI sends its own chores, such as naming a chat, to the chat's model. They get a plain reply, and no run.

It marks them in `metadata.task`, but removes that before it sends them. So they are known by its default prompts, or
by a header in which its administrator passes the mark on.
"""

import json
import re

from chat.runs import Submission
from graphs.models.fields import one_line

TASK_HEADER = "x-openwebui-task"
TITLE_CHARS = 50

_BY_THE_KEY_IT_ASKS_FOR = {
    "title": "title_generation",
    "tags": "tags_generation",
    "follow_ups": "follow_up_generation",
    "queries": "query_generation",
    "prompt": "image_prompt_generation",
    "text": "autocomplete_generation",
}


def reply_to(message: Submission, marked_as: str) -> str | None:
    """None for a person's own message."""
    task = marked_as.strip() or _task_in(message)
    if not task or task == "moa_response_generation":  # which a person asks for, to merge several answers
        return None
    history = message.text.partition("<chat_history>")[2] or message.text
    asked = re.findall(r"^USER: (.*)", history, re.MULTILINE) or [""]
    replies: dict[str, object] = {
        "title_generation": {"title": one_line(asked[0], TITLE_CHARS) or "Chat"},
        "tags_generation": {"tags": []},
        "follow_up_generation": {"follow_ups": []},
        "query_generation": {"queries": asked[-1:]},
        "image_prompt_generation": {"prompt": asked[-1]},
        "autocomplete_generation": {"text": ""},
        "function_calling": {"tool_calls": []},
    }
    return "💬" if task == "emoji_generation" else json.dumps(replies.get(task, {}), ensure_ascii=False)


def _task_in(message: Submission) -> str:
    """Its prompt for a question about documents begins as its chores do, but has a <context>, and is no chore."""
    if any(each["role"] != "system" for each in message.earlier):
        return ""
    if any(
        re.match(r"Available Tools: .*choose and return the correct tool", each["content"], re.DOTALL)
        for each in message.earlier
    ):
        return "function_calling"
    if message.text.startswith("Your task is to reflect the speaker's likely facial expression"):
        return "emoji_generation"
    instructions, tag, _history = message.text.partition("<chat_history>")
    if not (tag and instructions.startswith("### Task:")) or "<context>" in instructions:
        return ""
    return next((task for key, task in _BY_THE_KEY_IT_ASKS_FOR.items() if f'"{key}":' in instructions), "")
