"""Every message that crosses Kafka, and the topics that carry them."""
