"""Kafka: the batch loop, the Faust set-up, request and reply, metrics."""
