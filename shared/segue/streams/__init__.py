"""Kafka, and what every service has around it: retries, metrics and health."""
