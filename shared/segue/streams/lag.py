"""Every group's lag as Kafka knows it, which stays true whatever state its service is in."""

from segue.contracts.topics import INPUTS, Namespace
from segue.settings import Settings
from segue.streams import metrics
from segue.streams.offsets import Offsets


async def read_lag(settings: Settings) -> list[metrics.Reading]:
    namespace, readings = Namespace(settings.namespace), []
    async with Offsets.open(settings) as offsets:
        ends = await offsets.ends(*{topic for topics in INPUTS.values() for topic in topics})
        for service, topics in INPUTS.items():
            names = {namespace.topic(topic): topic for topic in topics}
            own = [each for each in ends if each.topic in names]
            for each, done in (await offsets.positions(service, own)).items():
                labels = service, names[each.topic], each.partition
                readings.append(metrics.LAG.reads(max(0, ends[each] - done), *labels))
                readings.append(metrics.OFFSET.reads(done, *labels))
    return readings
