"""Prints the jars of a Kafka release with their hashes, for the local runtime.

python deploy/pin_kafka.py 4.4.0 > services/segue_cli/runtime/kafka.sha256
"""

import sys

import jgo

# Kafka's jars come without a binding for their logger.
LOGGER = "org.slf4j:slf4j-simple:1.7.36"

if __name__ == "__main__":
    environment = jgo.build(f"org.apache.kafka:kafka_2.13:{sys.argv[1]}+{LOGGER}")
    assert environment.lockfile is not None
    for jar in sorted(environment.lockfile.dependencies, key=lambda each: each.artifactId):
        folder = f"{jar.groupId.replace('.', '/')}/{jar.artifactId}/{jar.version}"
        print(f"{folder}/{jar.artifactId}-{jar.version}.jar {jar.sha256}")
