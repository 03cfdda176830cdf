"""Runs Kafka, Redis and the services as local processes, without Docker or root."""
