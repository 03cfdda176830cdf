"""Turns a batch of records into listens, tombstones and rejections."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from segue.contracts.edits import EDIT, Edit
from segue.contracts.scrobbles import Rejection, parse_scrobbles
from segue.contracts.topics import Namespace, Topic
from segue.history.listens import Arrivals, Intake
from segue.streams.service import Record


@dataclass(frozen=True)
class Batch:
    arrivals: Arrivals
    edits: list[tuple[Edit, int]]  # each with the time at which the broker appended it
    rejected: list[tuple[Record, Rejection]]
    model_switched: bool


def read_batch(records: Sequence[Record], namespace: Namespace) -> Batch:
    scrobbles_topic, edits_topic = namespace.topic(Topic.SCROBBLES), namespace.topic(Topic.EDITS)
    intake, edits, model_switched = Intake(), [], False
    rejected: list[tuple[Record, Rejection]] = []
    for record in records:
        value = record.value or b""
        if record.topic == scrobbles_topic:
            scrobbles, rejections = parse_scrobbles(value, record.timestamp // 1000)
            intake.add(scrobbles, record.timestamp)
            if rejections:
                rejected += [(record, rejection) for rejection in rejections]
        elif record.topic == edits_topic:
            try:
                edits.append((EDIT.validate_json(value), record.timestamp))
            except ValidationError as error:
                rejected.append((record, Rejection.of(error, value)))
        else:
            model_switched = True
    return Batch(intake.arrivals(), edits, rejected, model_switched)
