"""JSON replies, and OpenAPI's description of the bodies that routes read for themselves."""

from typing import Any

from fastapi import FastAPI, Response
from pydantic import TypeAdapter
from pydantic_core import to_json

_kinds: dict[str, Any] = {}


def reply(value: object, status: int = 200) -> Response:
    return Response(to_json(value), status, media_type="application/json")


def takes(name: str, kind: Any, media_type: str = "application/json") -> dict[str, Any]:
    """For a route's `openapi_extra`. FastAPI would read a declared body before any limit."""
    _kinds[name] = kind
    schema = {"$ref": f"#/components/schemas/{name}"}
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


def add_schemas(app: FastAPI) -> None:
    of_routes = app.openapi

    def openapi() -> dict[str, Any]:
        document = of_routes()
        schemas = document["components"].setdefault("schemas", {})
        for name in _kinds.keys() - schemas.keys():
            schema = TypeAdapter(_kinds[name]).json_schema(
                ref_template="#/components/schemas/{model}"
            )
            schemas |= schema.pop("$defs", {}) | {name: schema}
        return document

    app.openapi = openapi  # type: ignore[method-assign]
