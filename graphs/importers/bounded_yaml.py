"""An export's YAML as JSON values."""

from graphs.documents.yaml_values import BadYaml, YamlTooLarge, load_yaml
from graphs.engine import limits
from graphs.engine.graphfile import BadGraphFile
from graphs.engine.phrases import _
from graphs.engine.values import Value

VALUES = 300_000


def parse_yaml(text: str) -> Value:
    """Raises BadGraphFile."""
    try:
        return load_yaml(text, VALUES, limits.FILE_BYTES)
    except YamlTooLarge:
        sentence = _("This YAML file expands to far more data than any flow holds, like a YAML bomb.")
    except BadYaml as error:
        if error.line:
            sentence = _("The file is not valid YAML, or it is cut off: see line %(line)s.", line=error.line)
        else:
            sentence = _("The file holds YAML that no export of Dify has.")
    raise BadGraphFile(sentence)
