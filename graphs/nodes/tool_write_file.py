from graphs.agents.earlier_results import SOURCE
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.inputs.files import File
from graphs.nodes.support.making import CSV_STYLE, ROWS, data_in, form_of, made_once, make_file
from graphs.nodes.support.tools import DESCRIPTION, EXTENSION_OUT, Arguments, Tool, schema_of
from graphs.nodes.write_file import advise
from graphs.templating.sources import LineTemplate
from graphs.templating.templates import render

_DESCRIPTION = "Gives the user a file to download: a spreadsheet of an earlier result, or a document of your text."
_CUE = r"\b(as|an?|to|into)( an?)? (excel|xlsx|csv|word|file|workbook)\b|\b(export|download)|файлом|выгруз"
_WORKED = (
    ("Send me that as an Excel file.", {"name": "result.xlsx"}),
    ("Export it to CSV.", {"name": "result.csv"}),
    ("Put it into a Word document.", {"name": "result.docx"}),
)
_NAME = {
    "name": "name",
    "type": "string",
    "description": "The file's name, which ends in .xlsx, .csv, .docx, .md, .txt or .json.",
    "required": True,
}
_TEXT = {
    "name": "text",
    "type": "string",
    "description": "A document's text, in Markdown. A source or rows follow it as a table.",
    "required": False,
}


async def resolve(step: Step) -> list[Tool]:
    async def make(arguments: Arguments) -> File:
        name = await render(step.settings["name"], step.names) or as_text(arguments.get("name"))
        is_a_document = form_of(name) in ("docx", "md", "txt")
        data, text = await data_in(step, arguments), as_text(arguments.get("text"))
        return await make_file(step, name, [f"{text}\n", data] if is_a_document and text and text != data else data)

    async def call(arguments: Arguments) -> Value:
        return await made_once(step, lambda: make(arguments))

    parameters = schema_of([*[_NAME] * (not step.settings["name"]), SOURCE, _TEXT, ROWS])
    description = step.settings["description"] or _DESCRIPTION
    return [Tool("write_file", description, parameters, call, worked=_WORKED, cue=_CUE, gives_data=False)]


NODE = NodeType(
    key="tool_write_file",
    title=_("File tool"),
    icon="file-down",
    role=Role.CONFIG,
    help=_("Lets an agent hand back a spreadsheet or a document. It takes an earlier tool's result by reference."),
    outputs=EXTENSION_OUT,
    settings=(
        LineTemplate("name", _("File name"), help=_("Empty: the model chooses the name, and with it the form.")),
        DESCRIPTION,
        CSV_STYLE,
    ),
    glance="name",
    run=resolve,
    advise=advise,
)
