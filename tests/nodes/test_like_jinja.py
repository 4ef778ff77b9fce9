"""Jinja's filters, called as people write them, give what Jinja2 itself gives."""

import json

import jinja2
import pytest

from graphs.templating.isolated_jobs import render, value_of

NAMES = {
    "text": "hello big World\n\nlast line",
    "numbers": [3, 1, 2, 3],
    "words": ["b", "A", "a", "C"],
    "counts": {"b": 2, "A": 3, "c": 1},
    "people": [{"name": "Bo", "age": 3}, {"name": "al", "age": 1}, {"name": "Cy", "age": 3}],
}
CALLS = """
numbers | batch(3, fill_with=0); numbers | batch(linecount=3); numbers | batch(fill_with='-', linecount=3,)
numbers | slice(3, fill_with=0); numbers | slice(slices=2); text | center(width=40)
'' | default('x', boolean=true); gone | default(default_value='x'); none | default(default_value='x')
0 | d(boolean=True); '' | default(1 < 2, boolean=(2 > 1)); '' | default(numbers | sort(true), boolean=true)
counts | dictsort(true); counts | dictsort(false, 'value'); counts | dictsort(false, by='value', reverse=true)
words | sort(true); words | sort(reverse=true, case_sensitive=true); people | sort(false, false, 'name')
people | sort(attribute='age,name'); words | sort(); 12345678 | filesizeformat(binary=true)
' 3\\n' | int; '2.7' | int; 2.7 | int; true | int; none | int; 'x' | int(default=5); 'ff' | int(base=16)
' 1.5\\n' | float; 'x' | float(default=1.5); 2 | float; none | float; none | float(2.5)
'%(a)s' | format(a=1); people | groupby(attribute='age'); people | groupby('city', default='?')
text | indent; text | indent(width=2, first=true, blank=true); text | indent('> ', true)
people | join(d=', ', attribute='name'); people | map(attribute='city', default='?')
people | max(attribute='age'); words | min(case_sensitive=true); people | sum(attribute='age', start=1)
text | replace(old='l', new='L'); text | replace('l', 'L', count=1); text | replace('l', new='L', count=2)
2.567 | round(precision=1, method='floor'); text | trim(chars='h'); people | unique(attribute='age')
text | truncate(length=12, killwords=true, end='!', leeway=0); text | wordwrap(width=7, break_long_words=false)
numbers | tojson(indent=2); counts | xmlattr; counts | xmlattr(autospace=false); 9 is divisibleby(num=3)
text.split(sep='l'); text.split(maxsplit=1); text.split(' ', maxsplit=1); text.splitlines(keepends=true)
"""


@pytest.mark.parametrize("call", CALLS.strip().replace("\n", "; ").split("; "))
def test_a_filter_gives_what_jinja_gives(call):
    theirs = jinja2.Environment().compile_expression(call)(**NAMES)
    assert value_of(call, NAMES) == json.loads(json.dumps(theirs, default=list))


@pytest.mark.parametrize(
    "named", [{"ensure_ascii": False}, {"ensure_ascii": True}, {"sort_keys": True}, {"separators": (",", ":")}]
)
def test_tojson_takes_the_arguments_of_json_dumps(named):
    value, [(name, given)] = {"я": [1, 2], "a": "<"}, named.items()
    written = render(f"{{{{ x | tojson({name}={given}) }}}}", {"x": value}, "text")
    assert written == json.dumps(value, **{"ensure_ascii": False} | named)


def test_arguments_are_rearranged_in_a_template_but_not_for_a_macro_of_the_same_name():
    template = "{% macro sort(a) %}{{ a }}{% endmacro %}{{ sort(1) }} {{ '' | default('x', boolean=true) }} | sort(1)"
    assert render(template, {}, "text") == "1 x | sort(1)"


@pytest.mark.parametrize("call", ["'x' | int", "'' | int", "'inf' | float", "'' | default('x', bolean=true)"])
def test_what_does_not_fit_is_refused(call):
    with pytest.raises(Exception, match=r"not a number|keyword"):
        value_of(call, {})
