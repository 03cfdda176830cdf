"""Writes docs/asyncapi.yaml from the contracts. `make asyncapi` runs it."""

from collections.abc import Iterable
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, get_args

import yaml
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from segue import contracts
from segue.contracts.edits import Edit
from segue.contracts.events import DeadLetter
from segue.contracts.queries import Query
from segue.contracts.replies import Failure, Success, Trained
from segue.contracts.requests import Order
from segue.contracts.scrobbles import MAX_SCROBBLES_A_RECORD, Scrobble
from segue.contracts.topics import Topic

DOCUMENT = Path(__file__).parent.parent / "docs" / "asyncapi.yaml"

Json = dict[str, Any]

_ABOUT = {
    Topic.SCROBBLES: "Listens. Key, partition, order and repeats do not matter.",
    Topic.EDITS: "Deletions, feedback and playlists. The edit that was appended last wins.",
    Topic.REQUESTS: "Questions to the recommender. Asking changes nothing.",
    Topic.TRAINING: "Orders to the trainer, which replies once the model serves.",
    Topic.REPLIES: "The topic that a request names: segue.replies, or one that begins with that.",
    Topic.DEAD_LETTERS: "What was refused, and why.",
}
_TEXT = {"type": "string"}
_CORRELATION = {
    "correlation_id": _TEXT | {"description": "Up to 1,024 bytes, which the reply repeats."},
    "kafka_correlationId": _TEXT | {"description": "Spring Kafka's name for correlation_id."},
}
_RETURN_ADDRESS = {
    "reply_to": _TEXT | {"pattern": r"^[\w-]+\.replies[\w.-]*$", "maxLength": 249},
    "kafka_replyTopic": _TEXT | {"description": "Spring Kafka's name for reply_to."},
    "kafka_replyPartition": _TEXT | {"description": "Four bytes, big-endian."},
}
_HEADERS = {
    "request": {
        "type": "object",
        "properties": _RETURN_ADDRESS | _CORRELATION,
        "anyOf": [{"required": ["reply_to"]}, {"required": ["kafka_replyTopic"]}],
    },
    "reply": {"type": "object", "properties": _CORRELATION},
}


def document() -> Json:
    edits, queries, orders, replies = get_args(Edit), get_args(Query), get_args(Order), _replies()
    carried = {
        Topic.SCROBBLES: [Scrobble],
        Topic.EDITS: edits,
        Topic.REQUESTS: queries,
        Topic.TRAINING: orders,
        Topic.REPLIES: replies,
        Topic.DEAD_LETTERS: [DeadLetter],
    }
    channels = {str(topic): _channel(topic, kinds) for topic, kinds in carried.items()}
    several = {"type": "array", "items": _schema(Scrobble), "maxItems": MAX_SCROBBLES_A_RECORD}
    channels[Topic.SCROBBLES]["messages"]["Scrobbles"] = {"payload": several}
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Segue",
            "version": version("segue"),
            "description": "Segue's public topics. kafka.md has the rules that no schema states.",
        },
        "defaultContentType": "application/json",
        "servers": {
            "kafka": {
                "host": "{server}",
                "protocol": "kafka",
                "variables": {"server": {"description": "`segue status` prints it."}},
            }
        },
        "channels": channels,
        "operations": {
            "storeListens": _operation("receive", Topic.SCROBBLES),
            "storeEdits": _operation("receive", Topic.EDITS),
            "answer": _answered(Topic.REQUESTS, [it for it in replies if it is not Trained]),
            "train": _answered(Topic.TRAINING, [Trained, Failure]),
            "setAside": _operation("send", Topic.DEAD_LETTERS),
        },
        "components": {
            "parameters": {"namespace": {"description": "SEGUE_NAMESPACE", "default": "segue"}},
            "messageTraits": {
                name: {
                    "headers": headers,
                    "correlationId": {"location": "$message.header#/correlation_id"},
                }
                for name, headers in _HEADERS.items()
            },
            "schemas": _schemas([Scrobble, *edits, *queries, *orders], [*replies, DeadLetter]),
        },
    }


def text() -> str:
    body = yaml.dump(document(), Dumper=_Compact, sort_keys=False, width=120)
    return f"# Generated from segue.contracts by `make asyncapi`.\n{body}"


def _replies() -> list[type[BaseModel]]:
    """No union lists them, so they are found as the contracts' kinds of Success."""
    names = [f"{contracts.__name__}.{each.name}" for each in iter_modules(contracts.__path__)]
    found = {
        each
        for module in map(import_module, names)
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Success) and each is not Success
    }
    return [*sorted(found, key=lambda kind: kind.__name__), Failure]


def _channel(topic: Topic, kinds: Iterable[type[BaseModel]]) -> Json:
    trait = {Topic.REQUESTS: "request", Topic.TRAINING: "request", Topic.REPLIES: "reply"}
    headers = {"traits": [_ref("components/messageTraits", trait[topic])]} if topic in trait else {}
    named = {"namespace": _ref("components/parameters", "namespace")}
    fixed = {"address": f"{{namespace}}.{topic}", "parameters": named}
    return {
        # AsyncAPI allows no address where a header gives it.
        **({"address": None} if topic is Topic.REPLIES else fixed),
        "description": _ABOUT[topic],
        "messages": {kind.__name__: {"payload": _schema(kind), **headers} for kind in kinds},
    }


def _operation(action: str, topic: Topic) -> Json:
    return {"action": action, "channel": _ref("channels", topic)}


def _answered(topic: Topic, replies: Iterable[type[BaseModel]]) -> Json:
    reply = {
        "address": {"location": "$message.header#/reply_to"},
        "channel": _ref("channels", Topic.REPLIES),
        "messages": [_ref("channels", Topic.REPLIES, "messages", it.__name__) for it in replies],
    }
    return _operation("receive", topic) | {"reply": reply}


def _schema(kind: type[BaseModel]) -> Json:
    return _ref("components/schemas", kind.__name__)


def _ref(*path: str) -> Json:
    return {"$ref": "/".join(["#", *path])}


def _schemas(received: Iterable[type[BaseModel]], sent: Iterable[type[BaseModel]]) -> Any:
    kinds: list[tuple[type[BaseModel], JsonSchemaMode]] = [(it, "validation") for it in received]
    kinds += [(it, "serialization") for it in sent]
    template = "#/components/schemas/{model}"
    return models_json_schema(kinds, ref_template=template, schema_generator=_Wire)[1]["$defs"]


class _Wire(GenerateJsonSchema):
    """What travels, in AsyncAPI's dialect, where pydantic would describe the Python object."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        if self.mode == "serialization":
            return "serialization_exclude_if" not in field
        # A tag has a default for the sake of Python callers, but a message must state it.
        inner = field["schema"].get("schema", {})
        is_tag = inner.get("expected") == [field["schema"].get("default")]
        return is_tag or super().field_is_required(field, total)

    def default_schema(self, schema: Any) -> Json:
        found = super().default_schema(schema)
        if found.get("default") is None or "const" in found or self.mode == "serialization":
            found.pop("default", None)
        return found

    def nullable_schema(self, schema: Any) -> Json:
        inner = self.generate_inner(schema["schema"])
        if isinstance(inner.get("type"), str) and not inner.keys() & {"enum", "const"}:
            return inner | {"type": [inner["type"], "null"]}
        return super().nullable_schema(schema)

    def datetime_schema(self, schema: Any) -> Json:
        found = super().datetime_schema(schema)
        return found | {"type": ["string", "number"]} if self.mode == "validation" else found

    def tagged_union_schema(self, schema: Any) -> Json:
        return {"oneOf": super().tagged_union_schema(schema)["oneOf"]}

    def model_schema(self, schema: Any) -> Json:
        found = {key: it for key, it in super().model_schema(schema).items() if key != "title"}
        # Replies have no tag, and a message must fit only one of its channel's schemas.
        is_reply = issubclass(schema["cls"], Success)
        return found | {"additionalProperties": False} if is_reply else found

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: Json, parent_key: str | None = None) -> Json:
        return value


class _Compact(yaml.SafeDumper):
    """Whatever is short takes one line."""

    def represent_data(self, data: Any) -> Any:
        node = super().represent_data(data)
        if isinstance(node, yaml.CollectionNode):
            node.flow_style = len(str(data)) < 110
        return node

    def ignore_aliases(self, data: Any) -> bool:
        return True


if __name__ == "__main__":
    DOCUMENT.write_text(text(), encoding="utf-8")
