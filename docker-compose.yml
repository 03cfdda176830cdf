name: segue

x-container: &container
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}  # which rotates

x-service: &service
  <<: *container
  build: {context: ., dockerfile: deploy/Dockerfile}
  user: "10001"
  # As process 1, Python would ignore a SIGTERM that comes while it is still loading.
  init: true
  environment: &environment
    SEGUE_KAFKA_SERVERS: kafka:19092
    SEGUE_METRICS_HOST: 0.0.0.0
    SEGUE_METRICS_PORT: "9100"
    SEGUE_PUBLIC_URL: ${SEGUE_PUBLIC_URL:-http://127.0.0.1:8080}
  volumes:
    - home:/var/lib/segue
    - secrets:/run/secrets:ro
  depends_on:
    kafka: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:9100/readyz')"]
    interval: 10s
    timeout: 5s
    start_period: 60s

services:
  centroids: {<<: *service, command: [run, centroids]}
  transitions: {<<: *service, command: [run, transitions]}
  refiner: {<<: *service, command: [run, refiner]}
  index: {<<: *service, command: [run, index]}
  trainer: {<<: *service, command: [run, trainer]}
  recommender: {<<: *service, command: [run, recommender]}
  gateway:
    <<: *service
    command: [run, gateway]
    ports: ["127.0.0.1:8080:8080"]
    environment: {<<: *environment, SEGUE_HTTP_HOST: 0.0.0.0}

  kafka:
    <<: *container
    image: apache/kafka:4.4.0
    user: appuser
    stop_grace_period: 30s
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "localhost:19092"]
      interval: 15s
      timeout: 15s
      start_period: 60s

  redis:
    <<: *container
    image: &redis redis:8.2.6
    user: redis
    command: [redis-server, /run/secrets/redis.conf]
    volumes: ["redis:/data", "secrets:/run/secrets:ro"]
    depends_on:
      password: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD-SHELL, 'REDISCLI_AUTH=$$(cat /run/secrets/password) redis-cli ping | grep -q PONG']
      interval: 5s

  prometheus:
    <<: *container
    image: prom/prometheus:v3.5.2
    user: nobody
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 10s
      start_period: 60s

  grafana:
    <<: *container
    image: grafana/grafana:12.3.3
    user: "472"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
      - grafana-secrets:/run/secrets:ro
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/segue.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    depends_on:
      password: {condition: service_completed_successfully}
      prometheus: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 10s
      start_period: 60s

  # Generates Redis's and Grafana's passwords once. Segue reads a setting from the file of its name
  # in /run/secrets. It runs as root, who owns a new volume.
  password:
    <<: *container
    image: *redis
    restart: "no"
    network_mode: none
    volumes: ["secrets:/secrets", "grafana-secrets:/grafana-secrets"]
    working_dir: /secrets
    entrypoint: [sh, -ec]
    command:
      - |
        for file in password ../grafana-secrets/password; do
          [ -s $$file ] || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' > $$file
        done
        echo "redis://:$$(cat password)@redis:6379/0" > segue_redis_url
        printf '%s\n' "requirepass $$(cat password)" 'appendonly yes' 'appendfsync always' \
          'maxmemory-policy noeviction' 'dir /data' > redis.conf

volumes: {home: {}, kafka: {}, redis: {}, prometheus: {}, grafana: {}, secrets: {}, grafana-secrets: {}}
