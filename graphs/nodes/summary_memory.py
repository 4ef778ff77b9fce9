from graphs.agents.memory import MEMORY_PORT, TURNS, Memory, turns_in
from graphs.asking.results import Result
from graphs.engine.declaration import NodeType, Role
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import _
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.nodes.support.model import LLM_PORT, Prompt, ask
from graphs.providers.messages import Message

INSTRUCTIONS = (
    "You keep the running summary of a conversation. Extend the summary with the new messages. "
    "Keep names, numbers, decisions and open questions. Reply with the summary alone."
)
CHARS_PER_CALL = 12_000
RESULT_CHARS = 24_000  # of one turn's tool results


def transcript(turn: list[Message]) -> str:
    """A long turn's results are given by excerpts, or summing it up would take dozens of calls."""
    results = [message for message in turn if message["role"] == "tool"]
    share = RESULT_CHARS // len(results) if sum(len(each["content"]) for each in results) > RESULT_CHARS else None
    lines = []
    for message in turn:
        text = message["content"]
        if share and message["role"] == "tool" and len(text) > share:
            text = Result(text, []).excerpt(turn[0]["content"], share)
        calls = [
            f"{call['function']['name']}({call['function']['arguments']})" for call in message.get("tool_calls", ())
        ]
        files = [f"(attached: {file['name']})" for file in message.get("files", ())]
        lines.append(f"{message['role']}: {' '.join([text, *files, *calls]).strip()}")
    return "\n".join(lines) + "\n"


async def resolve(step: Step) -> Memory:
    records = await step.recall()
    turns = turns_in(records)
    latest: Value = next((record for record in reversed(records) if "summary" in record), {"summary": "", "covers": 0})
    summary, covered = latest["summary"], max(latest["covers"], len(turns) - step.settings["turns"])
    if leaving := turns[latest["covers"] : covered]:
        news = await in_thread(lambda: "".join(map(transcript, leaving)))
        model = await step.pull("llm")
        for start in range(0, len(news), CHARS_PER_CALL):  # so that no request outgrows a small context
            task = f"Summary so far:\n{summary or '(none)'}\n\nNew messages:\n{news[start : start + CHARS_PER_CALL]}"
            summary = (await ask(step, model, Prompt(INSTRUCTIONS, [{"role": "user", "content": task}]))).text
            if not summary.strip():  # it would stand for all those turns for good, so the next turn tries again
                return Memory(step, records, turns[latest["covers"] :], latest["summary"])
        step.remember({"summary": summary, "covers": covered}, is_digest=True)
    return Memory(step, records, turns[covered:], summary)


NODE = NodeType(
    key="summary_memory",
    title=_("Summary memory"),
    icon="scroll-text",
    role=Role.CONFIG,
    help=_("Remembers the last few turns whole, and those before them as a running summary."),
    inputs=(LLM_PORT,),
    outputs=(MEMORY_PORT,),
    settings=(TURNS,),
    glance="turns",
    run=resolve,
)
