"""Benchmarks: Segue beside its peers and floors, on real Kafka and Redis."""
