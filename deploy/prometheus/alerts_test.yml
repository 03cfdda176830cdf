# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a service vanishes, though not for a restart's length
    interval: 1m
    input_series:
      - {series: 'segue_ready{service="trainer"}', values: 1x20}
      - {series: 'segue_ready{service="centroids"}', values: 1x20}
      - {series: 'segue_ready{service="transitions"}', values: 1x20}
      - {series: 'segue_ready{service="refiner"}', values: 1x20}
      - {series: 'segue_ready{service="recommender"}', values: 1x20}
      - {series: 'segue_ready{service="gateway"}', values: 1x20}
      - {series: 'segue_ready{service="index"}', values: 1 1 stale 1 1 1 stale}
    alert_rule_test:
      - {eval_time: 2m, alertname: SegueServiceDown}
      - {eval_time: 5m, alertname: SegueServiceDown}
      - eval_time: 8m
        alertname: SegueServiceDown
        exp_alerts:
          - exp_labels: {severity: critical, service: index}
            exp_annotations:
              summary: No copy of index answers.
              runbook: docs/failures.md#a-service-dies

  - name: a service starts again and again
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="segue", service="index"}', values: 1 1 2 2 3 3 4 4}
    alert_rule_test:
      - {eval_time: 5m, alertname: SegueServiceRestarting}
      - eval_time: 7m
        alertname: SegueServiceRestarting
        exp_alerts:
          - exp_labels: {severity: warning, service: index}
            exp_annotations:
              summary: index has started 3 times in 15 minutes.
              runbook: docs/failures.md#a-service-dies

  - name: one copy of two freezes, and the only copy of another service
    interval: 1m
    input_series:
      - {series: 'up{job="segue", service="index", instance="a"}', values: 0x5}
      - {series: 'segue_ready{service="index", instance="b"}', values: 1x5}
      - {series: 'up{job="segue", service="trainer", instance="c"}', values: 0x5}
    alert_rule_test:
      - {eval_time: 1m, alertname: SegueCopyUnreachable}
      - eval_time: 3m
        alertname: SegueCopyUnreachable
        exp_alerts:
          - exp_labels: {severity: warning, job: segue, service: index, instance: a}
            exp_annotations:
              summary: The copy of index at a does not answer.
              runbook: docs/failures.md#a-service-freezes

  - name: a service stays unready after Kafka is back
    interval: 1m
    input_series:
      - {series: 'segue_ready{service="index"}', values: 0x20}
      - {series: 'segue_server_up{server="kafka", service="index"}', values: 0x9 1x10}
      - {series: 'segue_server_up{server="redis", service="index"}', values: 1x20}
    alert_rule_test:
      - {eval_time: 8m, alertname: SegueServiceNotReady}
      - {eval_time: 8m, alertname: SegueRedisDown}
      - {eval_time: 8m, alertname: SegueLagUnknown}
      - eval_time: 8m
        alertname: SegueKafkaDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No service reaches Kafka.
              runbook: docs/failures.md#kafka-is-down
      - {eval_time: 16m, alertname: SegueKafkaDown}
      - eval_time: 16m
        alertname: SegueServiceNotReady
        exp_alerts:
          - exp_labels: {severity: critical, service: index}
            exp_annotations:
              summary: No copy of index is ready. Its /readyz says why.
              runbook: docs/failures.md#a-service-freezes
      - eval_time: 16m
        alertname: SegueLagUnknown
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Neither the refiner nor the index reports lag, so a stuck service would go unseen.
              runbook: docs/failures.md#a-service-dies

  - name: one service loses Redis, and then all do
    interval: 1m
    input_series:
      - {series: 'segue_server_up{server="redis", service="index"}', values: 0x10}
      - {series: 'segue_server_up{server="redis", service="trainer"}', values: 1x4 0x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: SegueRedisDown}
      - eval_time: 7m
        alertname: SegueRedisDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No service reaches Redis.
              runbook: docs/failures.md#redis-is-down

  - name: Redis fills up, and is given more memory
    interval: 15s
    input_series:
      - {series: 'segue_outage_retries_total{cause="redis_memory"}', values: 0x8 15+15x20 315x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: SegueRedisOutOfMemory}
      - eval_time: 5m
        alertname: SegueRedisOutOfMemory
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Redis refuses writes. Listens wait in Kafka.
              runbook: docs/failures.md#redis-is-out-of-memory
      - {eval_time: 11m, alertname: SegueRedisOutOfMemory}

  - name: one partition is stuck, beside a busy one, an idle group and a training
    interval: 1m
    input_series:
      - {series: 'segue_consumer_lag_records{group="centroids", partition="0"}', values: 0x9 5x9}
      - {series: 'segue_consumer_offset{group="centroids", partition="0"}', values: 7x19}
      - {series: 'segue_consumer_lag_records{group="centroids", partition="1"}', values: 90x19}
      - {series: 'segue_consumer_offset{group="centroids", partition="1"}', values: 0+500x19}
      - {series: 'segue_consumer_lag_records{group="index", partition="0"}', values: 0x19}
      - {series: 'segue_consumer_offset{group="index", partition="0"}', values: 3x19}
      - {series: 'segue_consumer_lag_records{group="trainer", partition="0"}', values: 1x130}
      - {series: 'segue_consumer_offset{group="trainer", partition="0"}', values: 0x130}
    alert_rule_test:
      - {eval_time: 12m, alertname: SegueConsumerStuck}
      - eval_time: 16m
        alertname: SegueConsumerStuck
        exp_alerts:
          - exp_labels: {severity: critical, group: centroids}
            exp_annotations:
              summary: Records wait for centroids, which commits none.
              runbook: docs/failures.md#a-service-freezes
      - {eval_time: 16m, alertname: SegueLagUnknown}
      - {eval_time: 16m, alertname: SegueReplay}
      - {eval_time: 1h, alertname: SegueTrainerStuck}
      - eval_time: 125m
        alertname: SegueTrainerStuck
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A training has not ended in two hours.
              runbook: docs/failures.md#a-service-freezes

  - name: two observers of one backlog do not double it
    interval: 1m
    input_series:
      - {series: 'segue_consumer_lag_records{group="centroids", service="refiner"}', values: 20000x20}
      - {series: 'segue_consumer_lag_records{group="centroids", service="index"}', values: 20000x20}
      - {series: 'segue_consumer_lag_records{group="gateway", service="refiner"}', values: 6000x20}
      - {series: 'segue_consumer_lag_records{group="gateway", service="index"}', values: 6000x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: SegueBacklog}
      - eval_time: 16m
        alertname: SegueBacklog
        exp_alerts:
          - exp_labels: {severity: warning, group: centroids}
            exp_annotations:
              summary: 20000 records wait for centroids.
              runbook: docs/failures.md#a-backlog

  - name: listens begin to arrive late
    interval: 1m
    input_series:
      - {series: 'segue_freshness_seconds_bucket{service="centroids", le="300.0"}', values: 0+10x15 150x20}
      - {series: 'segue_freshness_seconds_bucket{service="centroids", le="1800.0"}', values: 0+10x36}
      - {series: 'segue_freshness_seconds_bucket{service="centroids", le="+Inf"}', values: 0+10x36}
    alert_rule_test:
      - {eval_time: 15m, alertname: SegueListensLate}
      - eval_time: 32m
        alertname: SegueListensLate
        exp_alerts:
          - exp_labels: {severity: warning, service: centroids}
            exp_annotations:
              summary: Listens take over five minutes to pass centroids.
              runbook: docs/failures.md#a-backlog

  - name: a group is set back
    interval: 1m
    input_series:
      - {series: 'segue_consumer_offset{group="centroids"}', values: 100 200 300 0+50x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: SegueReplay}
      - eval_time: 4m
        alertname: SegueReplay
        exp_alerts:
          - exp_labels: {severity: info, group: centroids}
            exp_annotations:
              summary: centroids has gone back to earlier offsets.
              runbook: docs/failures.md#a-replay
      - {eval_time: 20m, alertname: SegueReplay}

  - name: an erasure is no loss of data, and an emptied store is
    interval: 1m
    input_series:
      - {series: segue_stored_listens, values: 1000x4 900x4 10x10}
    alert_rule_test:
      - {eval_time: 8m, alertname: SegueListensVanished}
      - eval_time: 12m
        alertname: SegueListensVanished
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The store has lost over half of its listens.
              runbook: docs/failures.md#redis-loses-its-data

  - name: the very first dead letter is seen
    interval: 1m
    input_series:
      - {series: 'segue_dead_letters_total{reason="future"}', values: 0x4 1x20}
      - {series: 'segue_dead_letters_total{reason="invalid"}', values: 0x25}
    alert_rule_test:
      - {eval_time: 4m, alertname: SegueDeadLetters}
      - eval_time: 5m
        alertname: SegueDeadLetters
        exp_alerts:
          - exp_labels: {severity: warning, reason: future}
            exp_annotations:
              summary: Records were set aside as future.
              runbook: docs/failures.md#poison-records
      - {eval_time: 22m, alertname: SegueDeadLetters}

  - name: unknown users are no failure, and expired requests are
    interval: 1m
    input_series:
      - {series: 'segue_requests_total{service="recommender", outcome="ok"}', values: 0+40x30}
      - {series: 'segue_requests_total{service="recommender", outcome="unknown_user"}', values: 0+40x30}
      - {series: 'segue_requests_total{service="recommender", outcome="expired"}', values: 0x14 0+20x15}
    alert_rule_test:
      - {eval_time: 14m, alertname: SegueRequestsFailing}
      - eval_time: 28m
        alertname: SegueRequestsFailing
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: 20% of requests fail or expire.
              runbook: docs/failures.md#a-service-freezes

  - name: requests wait long
    interval: 1m
    input_series:
      - {series: 'segue_request_wait_seconds_bucket{service="recommender", le="1.0"}', values: 0+100x15 1550+50x20}
      - {series: 'segue_request_wait_seconds_bucket{service="recommender", le="2.5"}', values: 0+100x36}
      - {series: 'segue_request_wait_seconds_bucket{service="recommender", le="+Inf"}', values: 0+100x36}
    alert_rule_test:
      - {eval_time: 15m, alertname: SegueRequestsSlow}
      - eval_time: 30m
        alertname: SegueRequestsSlow
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over 5% of requests take more than a second.
              runbook: docs/failures.md#a-backlog

  - name: answers take long
    interval: 1m
    input_series:
      - {series: 'segue_request_duration_seconds_bucket{service="recommender", le="1.0"}', values: 0+100x15 1550+50x20}
      - {series: 'segue_request_duration_seconds_bucket{service="recommender", le="2.5"}', values: 0+100x36}
      - {series: 'segue_request_duration_seconds_bucket{service="recommender", le="+Inf"}', values: 0+100x36}
    alert_rule_test:
      - {eval_time: 15m, alertname: SegueRequestsSlow}
      - eval_time: 30m
        alertname: SegueRequestsSlow
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over 5% of requests take more than a second.
              runbook: docs/failures.md#a-backlog

  - name: callers get errors, and a proxy's probes do not count
    interval: 1m
    input_series:
      - {series: 'segue_http_requests_total{route="lastfm", status="200"}', values: 0+30x30}
      - {series: 'segue_http_requests_total{route="lastfm", status="503"}', values: 0x14 0+10x15}
      - {series: 'segue_http_requests_total{route="ready", status="503"}', values: 0+60x30}
    alert_rule_test:
      - {eval_time: 14m, alertname: SegueHttpErrors}
      - eval_time: 28m
        alertname: SegueHttpErrors
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: 25% of HTTP requests fail.
              runbook: docs/failures.md#kafka-is-down

  - name: the trainer finds a damaged file
    interval: 1m
    input_series:
      - {series: 'segue_model_intact', values: 1x4 0x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: SegueModelDamaged}
      - eval_time: 8m
        alertname: SegueModelDamaged
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The serving model's files cannot be read.
              runbook: docs/failures.md#a-damaged-model-file

  - name: only another service cannot read the model
    interval: 15s
    input_series:
      - {series: 'segue_model_intact', values: 1x40}
      - {series: 'segue_outage_retries_total{cause="model"}', values: 0x12 15+15x27}
    alert_rule_test:
      - {eval_time: 2m, alertname: SegueModelDamaged}
      - eval_time: 8m
        alertname: SegueModelDamaged
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The serving model's files cannot be read.
              runbook: docs/failures.md#a-damaged-model-file

  - name: a training fails after it has stored its model
    interval: 1m
    input_series:
      - {series: 'segue_model_pending', values: 0x4 1x70}
      - {series: 'segue_trainings_total{outcome="failed"}', values: 0x14 1x60}
    alert_rule_test:
      - {eval_time: 10m, alertname: SegueTrainingFailed}
      - eval_time: 20m
        alertname: SegueTrainingFailed
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A training failed. The trainer's log has the cause.
              runbook: docs/failures.md#a-crash-during-a-model-change
      - {eval_time: 20m, alertname: SegueModelChangeUnfinished}
      - eval_time: 40m
        alertname: SegueModelChangeUnfinished
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A new model was stored but has not taken over.
              runbook: docs/failures.md#a-crash-during-a-model-change

  - name: an old model is stale only once listens change
    interval: 1m
    input_series:
      - {series: 'segue_model_timestamp_seconds', values: -700000x200}
      - {series: 'segue_untrained_changes', values: 0x99 5x100}
    alert_rule_test:
      - {eval_time: 90m, alertname: SegueModelStale}
      - eval_time: 170m
        alertname: SegueModelStale
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The model is over a week old, and listens have changed. See `segue model list`.
              runbook: docs/failures.md#a-crash-during-a-model-change
