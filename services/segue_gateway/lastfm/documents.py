"""Last.fm's replies. Each is written as its JSON, from which the XML follows."""

import re
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import Response

from segue_gateway.schemas import reply

Document: TypeAlias = dict[str, Any]

# XML 1.0 cannot hold these, even escaped.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def success(document: Document, as_json: bool) -> Response:
    return reply(document) if as_json else _xml("ok", document, 200)


def failure(code: int, message: str, status: int, as_json: bool) -> Response:
    if as_json:
        return reply({"error": code, "message": message}, status)
    return _xml("failed", {"error": {"code": code, "#text": message}}, status)


def _xml(outcome: str, document: Document, status: int) -> Response:
    _fill(root := Element("lfm", status=outcome), document)
    text = _UNWRITABLE.sub("\N{REPLACEMENT CHARACTER}", tostring(root, encoding="unicode"))
    return Response(
        f'<?xml version="1.0" encoding="UTF-8"?>\n{text}', status, media_type="text/xml"
    )


def _fill(element: Element, value: Any) -> None:
    """Beside `#text`, and under `@attr`, stand attributes. A list repeats its element."""
    if not isinstance(value, dict):
        element.text = str(value)
        return
    for name, part in value.items():
        if name == "#text":
            element.text = part
        elif name == "@attr":
            element.attrib.update({key: str(each) for key, each in part.items()})
        elif "#text" in value:
            element.set(name, str(part))
        else:
            for each in part if isinstance(part, list) else [part]:
                _fill(SubElement(element, name), each)
