"""Segue on a Kafka with TLS, SASL and permissions, and on a Redis with TLS and a password."""

import json

import pytest
import trustme
from confluent_kafka import admin as kafka
from cryptography.hazmat.primitives import serialization as pem

from segue.client import Client
from segue.settings import Settings
from segue.simulation.listeners import simulate
from segue_cli.runtime.servers import prepare_kafka, prepare_redis
from tests import servers
from tests.instance import Instance, eventually

PASSWORD = "50% {of} it"


class Guarded:
    """The cluster's defaults are those that would hurt most. Only `root` may do as it likes."""

    def __init__(self, processes, folder):
        self.folder = folder
        self._issue_certificates()
        settings, plan, ports = servers.plan_node(folder / "node")
        self.sasl, self.mutual = (f"127.0.0.1:{ports[name]}" for name in ("index", "trainer"))
        login = "org.apache.kafka.common.security.{}LoginModule required {};".format
        broker = {
            "listeners": f"PLAINTEXT://{plan.kafka_servers},SASL_SSL://{self.sasl},"
            f"SSL://{self.mutual},CONTROLLER://127.0.0.1:{ports['controller']}",
            "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL,"
            "CONTROLLER:PLAINTEXT",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": folder / "server.pem",
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": folder / "ca.pem",
            "listener.name.ssl.ssl.client.auth": "required",
            "ssl.principal.mapping.rules": "RULE:^.+$/root/",
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": login(
                "plain.Plain", f'user_root="{PASSWORD}"'
            ),
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": login("scram.Scram", ""),
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": "User:ANONYMOUS;User:root",
            "log.cleanup.policy": "compact",
            "log.retention.bytes": 1000,
            "message.max.bytes": 10_000,
            "num.partitions": 3,
        }
        redis = {
            "port": 0,
            "tls-port": ports["redis"],
            "tls-cert-file": folder / "server.pem",
            "tls-key-file": folder / "server.pem",
            "tls-ca-cert-file": folder / "ca.pem",
        }
        processes.start("kafka", prepare_kafka(settings, plan, broker), settings.home)
        processes.start("redis", prepare_redis(settings, plan, redis), settings.home)
        self.redis = plan.redis_url.replace("redis://", "rediss://")
        self.admin = kafka.AdminClient({"bootstrap.servers": plan.kafka_servers, "log_level": 0})
        self.admin.list_topics(timeout=120)
        scram = kafka.ScramCredentialInfo(kafka.ScramMechanism.SCRAM_SHA_512, 4096)
        user = kafka.UserScramCredentialUpsertion("segue", scram, PASSWORD.encode())
        done(self.admin.alter_user_scram_credentials([user]))

    def instance(self, home, **changes):
        settings = {
            "kafka_servers": self.sasl,
            "kafka_username": "root",
            "kafka_password": PASSWORD,
            "kafka_ca_file": self.folder / "ca.pem",
            "redis_url": self.redis,
            "redis_ca_file": self.folder / "ca.pem",
            "redis_cert_file": self.folder / "client.pem",
            "auto_train": "false",
        } | changes
        return Instance(home, **{name: value for name, value in settings.items() if value})

    def grant(self, wishes):
        """What `segue topics` asks for, and no more."""
        new = [
            kafka.NewTopic(it["name"], it["partitions"], it["replicas"], config=it["config"])
            for it in wishes["topics"]
        ]
        done(self.admin.create_topics(new))
        rules = [
            kafka.AclBinding(
                each["resource"],
                each["prefix"],
                "prefixed",
                wishes["principal"],
                "*",
                operation.replace("Configs", "_configs"),
                "allow",
            )
            for each in wishes["permissions"]
            for operation in each["operations"]
        ]
        done(self.admin.create_acls(rules))

    def _issue_certificates(self):
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.folder / "ca.pem")
        for name, identity in (("server", "127.0.0.1"), ("client", "client.invalid")):
            issued = authority.issue_cert(identity)
            key = pem.load_pem_private_key(issued.private_key_pem.bytes(), None)
            pkcs8 = key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
            (self.folder / f"{name}.pem").write_bytes(pkcs8 + issued.cert_chain_pems[0].bytes())


def done(futures):
    return [future.result(60) for future in futures.values()]


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with servers.Processes() as processes:
        yield Guarded(processes, tmp_path_factory.mktemp("guarded"))


async def test_everything_works_with_what_segue_topics_asks_for(guarded, tmp_path):
    simulate(listeners=24, weeks=10).listens.write_parquet(listens := tmp_path / "listens.parquet")
    limited = {"kafka_username": "segue", "kafka_sasl_mechanism": "SCRAM-SHA-512"}
    segue = guarded.instance(tmp_path / "home", **limited)
    assert "`segue topics` prints what to ask for" in segue.error("up", "--detach")
    assert "--create --topic segue.scrobbles --partitions 4" in segue.run("topics")

    guarded.grant(segue.json("topics"))

    with segue.running():
        segue.run("import", listens)
        segue.run("train")
        async with Client(segue.settings) as client:
            assert len((await client.recommend("simulated_002")).items) == 20
        # A later command needs to know only the home.
        assert not any(Instance(segue.home).settle()["lag"].values())
        assert segue.json("backup", tmp_path / "backup.zip")["users"] == 24
        assert segue.run("topics").count("is as it should be") == 12
    assert segue.json("restore", tmp_path / "backup.zip", "--replace")["continues"]
    started = segue.settings.instance().model_copy(update={"kafka_username": "saved"})
    segue.settings.instance_file.write_text(started.model_dump_json())
    assert Instance(segue.home).json("topics")["principal"] == "User:saved"
    assert not any(PASSWORD in log.read_text() for log in (segue.home / "logs").iterdir())


def test_topics_take_none_of_the_clusters_defaults_and_a_compacted_one_is_refused(
    guarded, tmp_path
):
    by_certificate = {
        **dict.fromkeys(["kafka_username", "kafka_password"]),
        "kafka_servers": guarded.mutual,
        "kafka_cert_file": guarded.folder / "client.pem",
    }
    segue = guarded.instance(tmp_path / "home", namespace="own", **by_certificate)
    segue.run("replay")

    edits = kafka.ConfigResource("topic", "own.edits")
    (found,) = done(guarded.admin.describe_configs([edits]))
    assert (found["cleanup.policy"].value, found["retention.bytes"].value) == ("delete", "-1")
    assert int(found["max.message.bytes"].value) > 1_000_000

    setting = kafka.AlterConfigOpType.SET
    edits.add_incremental_config(
        kafka.ConfigEntry("cleanup.policy", "compact", incremental_operation=setting)
    )
    done(guarded.admin.incremental_alter_configs([edits]))
    eventually(
        lambda: "--topic own.edits --add-config cleanup.policy=delete" in segue.run("topics")
    )
    assert "Set cleanup.policy=delete on the topic own.edits" in segue.error("run", "centroids")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"kafka_password": "a secret"}, "Invalid username or password"),
        ({"kafka_password": None}, "SEGUE_KAFKA_PASSWORD"),
        ({"kafka_ca_file": None}, "certificate verify failed"),
        ({"kafka_ca_file": __file__}, "PEM"),
        ({"redis_ca_file": None}, "certificate verify failed"),
        ({"redis_url": "redis://:secret@127.0.0.1:1"}, "rediss://"),
        ({"redis_url": "rediss://:secret/word@127.0.0.1:1"}, "percent-encoded"),
        ({"kafka_servers": "127.0.0.1:secret"}, "SEGUE_KAFKA_SERVERS"),
    ],
)
def test_a_refusal_names_its_cause(guarded, tmp_path, changes, cause):
    segue = guarded.instance(tmp_path / "home")
    segue.env |= {f"SEGUE_{name.upper()}": value or "" for name, value in changes.items()}
    error = segue.error("status")
    assert cause in error
    assert len(error.splitlines()) == 1
    assert "secret" not in error


def test_a_password_goes_without_tls_only_when_asked():
    given = {"kafka_username": "segue", "kafka_password": PASSWORD}
    assert Settings(**given).kafka_protocol == "SASL_SSL"
    assert PASSWORD not in repr(Settings(**given))
    chosen = Settings(**given, kafka_security_protocol="SASL_PLAINTEXT")
    assert chosen.kafka_protocol == "SASL_PLAINTEXT"


def test_segue_topics_answers_without_any_access(guarded, tmp_path):
    told = guarded.instance(tmp_path / "home", kafka_password="unknown").attempt("topics", "--json")
    assert "Invalid username or password" in told.stderr
    scrobbles = json.loads(told.stdout)["topics"][0]
    assert (scrobbles["replicas"], scrobbles["config"]["min.insync.replicas"]) == (3, "2")
