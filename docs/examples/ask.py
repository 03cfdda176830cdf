"""Sends one request with confluent-kafka, and prints the reply.

python ask.py SERVERS '{"type": "recommend", "user": "ana"}'
"""

import os
import sys
import time
from uuid import uuid4

from confluent_kafka import Consumer, Producer, TopicPartition

servers, request = sys.argv[1:]
namespace = os.environ.get("SEGUE_NAMESPACE", "segue")
requests, replies = f"{namespace}.requests", f"{namespace}.replies"
correlation = ("correlation_id", uuid4().hex.encode())

# Find the topic's end before asking: a consumer that looked for it later could miss the reply.
# librdkafka wants a group's name, though this consumer joins no group and commits nothing.
consumer = Consumer({"bootstrap.servers": servers, "group.id": "ask", "enable.auto.commit": False})
ends = []
for number in consumer.list_topics(replies, timeout=10).topics[replies].partitions:
    _, end = consumer.get_watermark_offsets(TopicPartition(replies, number), timeout=10)
    ends.append(TopicPartition(replies, number, end))
consumer.assign(ends)

producer = Producer({"bootstrap.servers": servers})
producer.produce(requests, request, headers=[("reply_to", replies), correlation])
if producer.flush(10):
    sys.exit("Kafka did not take the request.")

# Other callers' replies come on the same topic. Segue drops a request after 30 s.
deadline = time.monotonic() + 30
while time.monotonic() < deadline:
    record = consumer.poll(1)
    if record is not None and correlation in (record.headers() or []):
        print(record.value().decode())
        break
else:
    sys.exit("No reply within 30 s.")
consumer.close()
