"""A page's JSON-LD and microdata, as one list of things, and its link to the next page."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeAlias

from selectolax.lexbor import LexborHTMLParser, LexborNode

from nextstay.sources.collectors.collection import SourceFault
from nextstay.sources.limits import NESTING

DEEPEST_TAG = 1000
TAG = re.compile(r"<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)|<(/?)([a-z][\w-]*)", re.DOTALL)
NEED_NO_END = frozenset(
    [
        "area", "base", "br", "circle", "col", "dd", "dt", "embed", "hr", "img", "input", "li", "line",
        "link", "meta", "option", "p", "path", "polygon", "rect", "source", "stop", "td", "th", "tr",
        "track", "use", "wbr",
    ]
)  # fmt: skip
VALUE_ATTRIBUTES = {
    "a": "href",
    "area": "href",
    "link": "href",
    "time": "datetime",
    "data": "value",
    "meter": "value",
}

Value: TypeAlias = "Thing | str"


@dataclass(eq=False)
class Thing:
    """Whatever the syntax, a property has a list of values, and each is text or a thing."""

    id: str | None = None
    types: set[str] = field(default_factory=set)
    properties: dict[str, list[Value]] = field(default_factory=dict)

    def add(self, name: str, value: Value) -> None:
        self.properties.setdefault(_term(name), []).append(value)

    def values(self, *names: str) -> list[Value]:
        return [value for name in names for value in self.properties.get(name, [])]

    def thing(self, name: str) -> "Thing":
        """The first value that is a thing, or an empty one."""
        return next((value for value in self.values(name) if isinstance(value, Thing)), Thing())

    def text(self, *names: str) -> str | None:
        """The first value that is text, or that is a thing with a name."""
        for value in self.values(*names):
            for text in value.values("name") if isinstance(value, Thing) else [value]:
                if isinstance(text, str) and text.strip():
                    return text.strip()
        return None


class Page:
    def __init__(self, html: str | bytes) -> None:
        _check_tags(html if isinstance(html, str) else html.decode("latin-1"))
        self.things: list[Thing] = []
        self.unreadable_scripts = 0
        self._by_id: dict[str, Thing] = {}
        self._document = LexborHTMLParser(html, encoding=True)
        for script in self._document.css('script[type^="application/ld+json" i]'):
            try:
                # Numbers stay as written, and many sites leave line breaks unescaped.
                content = json.loads(script.text(), strict=False, parse_float=str, parse_int=str)
            except (ValueError, RecursionError):
                self.unreadable_scripts += 1
            else:
                self._read_json(content, 0)
        self._read_microdata()

    @property
    def next_link(self) -> str | None:
        marked = self._document.css('link[rel~="next" i][href], a[rel~="next" i][href]')
        labelled = (a for a in self._document.css("a[href]") if _says_next(a))
        links = ((link.attributes["href"] or "").strip() for link in chain(marked, labelled))
        # A carousel's "Next" leads to no page.
        return next((to for to in links if to and not to.lower().startswith(("#", "javascript:"))), None)

    def _thing(self, identity: Any, types: list[Any]) -> Thing:
        """Nodes with one id are one thing, which also resolves references."""
        identity = identity if isinstance(identity, str) and identity else None
        thing = self._by_id.get(identity or "")
        if thing is None:
            self.things.append(thing := Thing(identity))
            if identity:
                self._by_id[identity] = thing
        thing.types |= {_term(name) for name in types if isinstance(name, str)}
        return thing

    def _read_json(self, content: Any, depth: int) -> list[Value]:
        _check_depth(depth)
        if isinstance(content, list):
            return [value for item in content for value in self._read_json(item, depth + 1)]
        if not isinstance(content, dict):
            return [content] if isinstance(content, str) else []
        for wrapper in ("@value", "@list", "@set"):
            if wrapper in content:
                return self._read_json(content[wrapper], depth + 1)
        types = content.get("@type")
        thing = self._thing(content.get("@id"), types if isinstance(types, list) else [types])
        for name in [name for name in content if name not in ("@context", "@id", "@type")]:
            for value in self._read_json(content[name], depth + 1):
                thing.add(name, value)
        return [thing]

    def _read_microdata(self) -> None:
        root = self._document.root
        if root is None or not root.css_first("[itemscope]"):
            return
        pending: list[tuple[LexborNode, Thing | None, int]] = [(root, None, 0)]
        while pending:
            node, scope, depth = pending.pop()
            _check_depth(depth)
            attributes, inner = node.attributes, None
            if "itemscope" in attributes:
                inner = self._thing(attributes.get("itemid"), (attributes.get("itemtype") or "").split())
            names = (attributes.get("itemprop") or "").split()
            if scope:
                for name in names:
                    scope.add(name, inner or _microdata_value(node, name))
            pending += [(child, inner or scope, depth + bool(inner or names)) for child in _children(node)][
                ::-1
            ]


def _children(node: LexborNode) -> Iterator[LexborNode]:
    return (child for child in node.iter() if child.is_element_node)


def _microdata_value(node: LexborNode, name: str) -> str:
    attributes = node.attributes
    # Sites often wrap a name in a link, meaning its text.
    attribute = "" if name == "name" else VALUE_ATTRIBUTES.get(node.tag or "", "")
    return (
        attributes.get("content") or attributes.get(attribute) or " ".join(node.text(separator=" ").split())
    )


def _says_next(link: LexborNode) -> bool:
    label = link.attributes.get("aria-label") or link.text()
    return bool(re.fullmatch(r"\W*next(\s+page)?\W*", label[:100], re.IGNORECASE))


def _term(name: str) -> str:
    """`Hotel`, from `https://schema.org/Hotel` or `schema:Hotel`."""
    return re.split(r"[/:]", name.rstrip("/"))[-1]


def _check_depth(depth: int) -> None:
    if depth > NESTING:
        raise SourceFault(f"its data is nested more than {NESTING} deep")


def _check_tags(html: str) -> None:
    """An HTML parser's time grows with the square of the number of open tags, so they are counted first."""
    still_open: Counter[str] = Counter()
    depth = 0
    for end, name in TAG.findall(html.lower()):
        if name and name not in NEED_NO_END:
            step = -min(still_open[name], 1) if end else 1
            still_open[name] += step
            depth += step
            if depth > DEEPEST_TAG:
                raise SourceFault(f"its tags are nested more than {DEEPEST_TAG:,} deep")
