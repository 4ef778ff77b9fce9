"""The table of Langflow's components, and a whole file's way through it."""

import re

from graphs.engine.phrases import Phrase, _
from graphs.engine.shapes import Malformed
from graphs.importers.data import Data
from graphs.importers.drawing import ENTRY, Drawing, NoCounterpart
from graphs.importers.langflow import logic, mcp, models, texts, tools, triggers
from graphs.importers.langflow.components import components_in
from graphs.importers.langflow.flow import Component, Converter, Flow, link
from graphs.importers.ordering import in_order
from graphs.importers.secrets import without_secrets

_TABLE: dict[Converter, str] = {
    texts.chat_input: "ChatInput",
    texts.text_input: "TextInput",
    texts.output: "ChatOutput TextOutput",
    texts.prompt: "Prompt PromptTemplate PromptComponent",
    texts.parser: "ParserComponent parser Parser ParseData ParseDataFrame",
    texts.combine: "CombineText",
    texts.passing: "Pass MessagetoData TypeConverterComponent StoreMessage DataToDataFrame",
    texts.history: "Memory",
    texts.file: "File",
    models.model: "LanguageModelComponent",
    models.agent: "Agent ToolCallingAgent OpenAIToolsAgent",
    models.structured_output: "StructuredOutput StructuredOutputComponent",
    logic.router: "ConditionalRouter",
    logic.loop: "LoopComponent",
    tools.url: "URLComponent URL",
    tools.web_search: "UnifiedWebSearch WebSearchNoAPI TavilySearchComponent DuckDuckGoSearchComponent SearchComponent "
    "SearchAPI Serp SerpAPI GoogleSearchAPICore GoogleSerperAPICore SearXNGTool BingSearchAPI",
    tools.calculator: "CalculatorComponent CalculatorTool",
    tools.current_date: "CurrentDate",
    tools.knowledge: "Knowledge KnowledgeBase KnowledgeRetrieval AstraDB Chroma FAISS LocalDB Milvus Pinecone pgvector "
    "QdrantVectorStoreComponent Weaviate OpenSearch Elasticsearch MongoDBAtlasVector SupabaseVectorStore",
    tools.conversation_memory: "MemoryBase",
    mcp.mcp: "MCPTools MCP",
    tools.api_request: "APIRequest",
    tools.feed: "RSSReaderSimple RSSReader",
    tools.mail: "GmailAPI ComposioGmailAPIComponent",
    triggers.webhook: "Webhook InboundWebhookTrigger",
    triggers.schedule: "ScheduleTrigger",
    tools.sql: "SQLComponent SQLExecutor",
}
CONVERTERS = {kind.lower(): converter for converter, kinds in _TABLE.items() for kind in kinds.split()}
# Settings that have a counterpart only at these values, or when they are empty.
_USUAL: dict[Converter, dict[str, tuple[str, ...]]] = {
    texts.passing: {"auto_parse": ()},
    tools.url: {"format": ("Text", "Markdown")},
    tools.web_search: {"search_mode": ("Web", "RSS")},
    triggers.webhook: {"share_session": (), "payload_schema": ()},
    triggers.schedule: {"share_session": ()},
}
_FILLING = ("ingest_data", "embedding", "embedding_model")  # the fields by which a store of vectors is filled


def draw(file: Data) -> Drawing:
    if file["is_component"]:
        raise Malformed("it holds one component, and no flow")
    name, description = without_secrets([file["name"].text, file["description"].text])
    components, drawing = components_in(file["data"]), Drawing(name)
    if not components:
        raise Malformed("it has no nodes")
    flow = Flow(drawing, is_a_chat=any(each.kind == "ChatInput" for each in components))
    drawing.cards[ENTRY].settings |= {"form": not flow.is_a_chat, "description": " ".join(description.split())}
    steps, fillers = _without_filling([each for each in components if each.kind != "note"])
    for component in steps:
        component.key = drawing.new_id(component.title, component.kind)
    if fillers:
        store = next((each.key for each in steps if _converter_of(each) is tools.knowledge), ENTRY)
        names = ", ".join(each.title for each in fillers)
        drawing.changed(store, _("These only filled a vector store, and were left out: %(names)s.", names=names))
    for component in in_order({each: _sources_of(each) for each in steps}):
        _convert(flow, component)
    for component in steps:
        if drawing.cards.get(component.key) and drawing.cards[component.key].type == "for_each":
            logic.close_loop(flow, component)
        for field in component.sources.keys() - component.taken:
            drawing.missing(component.key, _("The wire into its field “%(name)s” was left out.", name=field))
    for note in (each for each in components if each.kind == "note"):
        drawing.add("note", "", note.place, text=_as_plain_text(note.node["description"].text))
    if not drawing.cards[ENTRY].place and (places := [each.place for each in steps if each.place]):
        drawing.cards[ENTRY].place = (min(places)[0] - 260, min(places)[1])
    return drawing


def _converter_of(component: Component) -> Converter | None:
    """Every provider's model is alike."""
    gives_a_model = any(output["name"].text == "model_output" for output in component.node["outputs"])
    known = (CONVERTERS[name] for name in _names_of(component.kind) if name in CONVERTERS)
    return next(known, models.model if gives_a_model else None)


def _names_of(kind: str) -> list[str]:
    """Since Langflow 1.10, a component of an official bundle is named by its class, whose name may be the longer."""
    if not (bundled := re.fullmatch(r"ext:[\w-]+:(\w+)@official", kind)):
        return [kind.replace(" ", "").lower()]
    return [bundled[1].lower().removesuffix(end) for end in ("", "component", "storecomponent", "vectorstorecomponent")]


def _sources_of(component: Component) -> list[Component]:
    is_a_loop = _converter_of(component) is logic.loop
    fields = (sources for field, sources in component.sources.items() if not (is_a_loop and field == logic.RETURNS))
    return [source for sources in fields for source, _output in sources]


def _convert(flow: Flow, component: Component) -> None:
    if any(source.outputs is None for source in _sources_of(component)):
        flow.drawing.missing(component.key, _("A wire that leads back to it was left out. Draw a loop instead."))
    try:
        if component.is_customised:
            raise NoCounterpart(_("Its code was customised, and Provod does not run that."))
        if not (converter := _converter_of(component)):
            raise NoCounterpart(_("A node of the type %(name)s has no counterpart.", name=component.kind))
        if (
            tools.is_a_tool(component)
            and converter.__module__ != tools.__name__
            and converter not in (models.agent, mcp.mcp)
        ):
            raise NoCounterpart(_("It cannot be an agent's tool here."))
        converter(flow, component)
        _remark_on_settings(flow, component, converter)
    except Malformed as error:
        _mark(flow, component, _("Its settings cannot be read: %(cause)s.", cause=error))
    except NoCounterpart as lack:
        _mark(flow, component, lack.reason)


def _remark_on_settings(flow: Flow, component: Component, converter: Converter) -> None:
    unusual = [
        f"{name}: {component[name].text}"
        for name, usual in _USUAL.get(converter, {}).items()
        if component[name] and component[name].text not in usual
    ]
    if converter is tools.url:
        unusual += ["raw_results"] * ("raw_results" in component.used)
        unusual += [row["key"].text for row in component["headers"] if row["key"].text not in ("", "User-Agent")]
    if unusual:
        sentence = _(
            "“%(node)s” has settings with no counterpart: %(names)s.", node=component.title, names=", ".join(unusual)
        )
        flow.drawing.missing(component.key, sentence)


def _as_plain_text(markdown: str) -> str:
    without_links = re.sub(r"!?\[([^\[\]\n]*)\]\(([^()\s]*)\)", r"\1 (\2)", markdown)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"^#+ +|\*\*|`+", "", without_links, flags=re.MULTILINE)).strip()


def _mark(flow: Flow, component: Component, reason: Phrase) -> None:
    fields = component.node["template"].mapping
    original = {"type": component.kind} | {name: component[name].value for name in fields if component[name]}
    reads, is_a_tool = flow.wired(component, *component.sources), tools.is_a_tool(component)
    kind = "missing_tool" if is_a_tool else "missing_step"
    key = flow.drawing.mark(component.key, kind, component.title, component.place, reason, original=original)
    component.gives(link(key, "extension") if is_a_tool else flow.start(key, reads))


def _without_filling(components: list[Component]) -> tuple[list[Component], list[Component]]:
    """What only fills a store of vectors has nothing to do here, where documents are uploaded."""
    stores = [each for each in components if _converter_of(each) is tools.knowledge and not each.is_customised]
    for store in stores:
        store.sources = {field: sources for field, sources in store.sources.items() if field not in _FILLING}
    dropped = {store for store in stores if not store.targets} if any(store.targets for store in stores) else set()
    for each in in_order({each: [target for _output, target, _field in each.targets] for each in components}):
        live = [
            (output, target, field)
            for output, target, field in each.targets
            if field in target.sources and target not in dropped
        ]
        if each.targets and not live and each.kind != "ChatInput":
            dropped.add(each)
        each.targets = live
    return [each for each in components if each not in dropped], [each for each in components if each in dropped]
