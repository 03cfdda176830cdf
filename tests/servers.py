"""Three Kafka brokers, a Redis Cluster of three nodes, and copies of services, all on loopback."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from uuid import uuid4

from redis import Redis
from redis.exceptions import ConnectionError as NotYetUp

from segue import settings
from segue_cli.runtime.ports import LOOPBACK, choose_block, ports_from
from segue_cli.runtime.servers import new_cluster_id, prepare_kafka, prepare_redis
from tests.instance import Instance, eventually, get

NODES = 3
_SLOTS = 16_384


class Processes(ExitStack):
    """Kills them at the end, since nothing of theirs is kept."""

    def __init__(self):
        super().__init__()
        self.pids = {}

    def start(self, name, command, folder, env=None):
        with (folder / f"{name}.log").open("w") as log:
            process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        self.callback(process.wait)
        self.callback(process.kill)
        self.pids[name] = process.pid


def start_kafka(processes, folder):
    """The bootstrap servers. Each node is a broker and a controller."""
    nodes, cluster = _nodes(folder, "kafka"), new_cluster_id()
    voters = [f"{n}@{LOOPBACK}:{ports['controller']}" for n, (*_, ports) in enumerate(nodes)]

    def prepare(number):
        own = {"node.id": number, "controller.quorum.voters": ",".join(voters)}
        replicated = {"offsets.topic.replication.factor": NODES}
        return prepare_kafka(*nodes[number][:2], own | replicated, cluster)

    with ThreadPoolExecutor() as pool:
        for number, command in enumerate(pool.map(prepare, range(NODES))):
            processes.start(f"kafka-{number}", command, nodes[number][0].home)
    return ",".join(plan.kafka_servers for _, plan, _ in nodes)


def start_redis(processes, folder):
    """Each node's URL, once all slots are served."""
    nodes = _nodes(folder, "redis")
    for number, (own, plan, ports) in enumerate(nodes):
        clustered = {"cluster-enabled": "yes", "cluster-port": ports["controller"]}
        processes.start(f"redis-{number}", prepare_redis(own, plan, clustered), own.home)
    urls, first = [plan.redis_url for _, plan, _ in nodes], nodes[0][2]
    with clients(urls) as each_node:
        for number, redis in enumerate(each_node):
            eventually(lambda redis=redis: _answers(redis.ping))
            slots = number * _SLOTS // NODES, (number + 1) * _SLOTS // NODES - 1
            redis.execute_command("CLUSTER", "ADDSLOTSRANGE", *slots)
            redis.execute_command("CLUSTER", "MEET", LOOPBACK, first["redis"], first["controller"])
        eventually(lambda: all(it.cluster("info")["cluster_state"] == "ok" for it in each_node))
    return urls


def start_services(processes, segue, copies):
    """`copies` has a number for each service. Returns the address of each copy, once ready."""
    addresses = {}
    for service, count in copies.items():
        for number in range(count):
            name, port = f"{service}-{number}", choose_block()
            ports = {"SEGUE_METRICS_PORT": str(port), "SEGUE_HTTP_PORT": str(port + 1)}
            processes.start(name, [segue.command, "run", service], segue.home, segue.env | ports)
            addresses[name] = f"http://{LOOPBACK}:{port}"
    for address in addresses.values():
        eventually(lambda address=address: _answers(get, f"{address}/readyz"), 180)
    return addresses


@contextmanager
def clients(urls):
    with ExitStack() as stack:
        yield [stack.enter_context(Redis.from_url(url)) for url in urls]


def plan_node(home, password=None):
    """The settings and the plan of a lone instance, and its ports."""
    home.mkdir()
    password = password or uuid4().hex
    ports = ports_from(first := choose_block())
    plan = settings.Instance(
        port=first,
        redis_password=password,
        servers=[],
        kafka_servers=f"{LOOPBACK}:{ports['kafka']}",
        redis_url=f"redis://:{password}@{LOOPBACK}:{ports['redis']}/0",
        http="",
    )
    return Instance(home).settings, plan, ports


def _nodes(folder, kind):
    password = uuid4().hex
    return [plan_node(folder / f"{kind}-{number}", password) for number in range(NODES)]


def _answers(call, *arguments):
    with suppress(OSError, NotYetUp):
        return call(*arguments)
    return None
