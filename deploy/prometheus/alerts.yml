# For one Segue, whose targets have the job `segue` and the label `service`.
groups:
  - name: segue-processes
    rules:
      - alert: SegueServiceDown
        # Not `up == 0`: service discovery forgets a container that is gone.
        expr: |
          absent(segue_ready{service="trainer"})
          or absent(segue_ready{service="centroids"})
          or absent(segue_ready{service="transitions"})
          or absent(segue_ready{service="refiner"})
          or absent(segue_ready{service="index"})
          or absent(segue_ready{service="recommender"})
          or absent(segue_ready{service="gateway"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No copy of {{ $labels.service }} answers.
          runbook: docs/failures.md#a-service-dies

      - alert: SegueServiceRestarting
        expr: max by (service) (changes(process_start_time_seconds{job="segue"}[15m])) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} has started {{ $value }} times in 15 minutes."
          runbook: docs/failures.md#a-service-dies

      - alert: SegueCopyUnreachable
        expr: up{job="segue"} == 0 and on (service) segue_ready
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The copy of {{ $labels.service }} at {{ $labels.instance }} does not answer.
          runbook: docs/failures.md#a-service-freezes

      - alert: SegueServiceNotReady
        expr: |
          max by (service) (segue_ready) == 0
          unless on () max by (server) (segue_server_up) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No copy of {{ $labels.service }} is ready. Its /readyz says why.
          runbook: docs/failures.md#a-service-freezes

  - name: segue-servers
    rules:
      - alert: SegueKafkaDown
        expr: max(segue_server_up{server="kafka"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No service reaches Kafka.
          runbook: docs/failures.md#kafka-is-down

      - alert: SegueRedisDown
        expr: max(segue_server_up{server="redis"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No service reaches Redis.
          runbook: docs/failures.md#redis-is-down

      - alert: SegueRedisOutOfMemory
        expr: sum(rate(segue_outage_retries_total{cause="redis_memory"}[1m])) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Redis refuses writes. Listens wait in Kafka.
          runbook: docs/failures.md#redis-is-out-of-memory

  - name: segue-streams
    rules:
      - alert: SegueConsumerStuck
        # By partition, so that one stuck copy is seen among others that work.
        expr: |
          count by (group) (
            max by (group, topic, partition) (segue_consumer_lag_records{group!="trainer"}) > 0
            and max by (group, topic, partition) (changes(segue_consumer_offset[2m])) == 0
          )
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Records wait for {{ $labels.group }}, which commits none.
          runbook: docs/failures.md#a-service-freezes

      - alert: SegueTrainerStuck
        # Its one record stays uncommitted for as long as a training takes.
        expr: |
          max(segue_consumer_lag_records{group="trainer"}) > 0
          and max(changes(segue_consumer_offset{group="trainer"}[2m])) == 0
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: A training has not ended in two hours.
          runbook: docs/failures.md#a-service-freezes

      - alert: SegueLagUnknown
        expr: absent(segue_consumer_lag_records) and max(segue_server_up{server="kafka"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Neither the refiner nor the index reports lag, so a stuck service would go unseen.
          runbook: docs/failures.md#a-service-dies

      - alert: SegueBacklog
        expr: |
          sum by (group) (max by (group, topic, partition) (segue_consumer_lag_records)) > 10000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} records wait for {{ $labels.group }}."
          runbook: docs/failures.md#a-backlog

      - alert: SegueListensLate
        # A record may hold thousands of listens, so a short backlog can be a long wait.
        expr: |
          histogram_quantile(0.5, sum by (service, le) (rate(segue_freshness_seconds_bucket[5m]))) > 300
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Listens take over five minutes to pass {{ $labels.service }}.
          runbook: docs/failures.md#a-backlog

      - alert: SegueReplay
        expr: count by (group) (resets(segue_consumer_offset[15m]) > 0)
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.group }} has gone back to earlier offsets."
          runbook: docs/failures.md#a-replay

      - alert: SegueListensVanished
        expr: max(segue_stored_listens) < max(max_over_time(segue_stored_listens[1h])) / 2
        labels: {severity: critical}
        annotations:
          summary: The store has lost over half of its listens.
          runbook: docs/failures.md#redis-loses-its-data

      - alert: SegueDeadLetters
        expr: sum by (reason) (increase(segue_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Records were set aside as {{ $labels.reason }}.
          runbook: docs/failures.md#poison-records

  - name: segue-answers
    rules:
      - alert: SegueRequestsFailing
        # The other outcomes are the caller's doing, or the data's.
        expr: |
          sum(rate(segue_requests_total{service="recommender", outcome=~"internal|unavailable|expired"}[5m]))
          / sum(rate(segue_requests_total{service="recommender"}[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests fail or expire."
          runbook: docs/failures.md#a-service-freezes

      - alert: SegueRequestsSlow
        expr: |
          histogram_quantile(0.95, sum by (le) (rate(segue_request_wait_seconds_bucket{service="recommender"}[5m]))) > 1
          or histogram_quantile(0.95, sum by (le) (rate(segue_request_duration_seconds_bucket{service="recommender"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of requests take more than a second.
          runbook: docs/failures.md#a-backlog

      - alert: SegueHttpErrors
        expr: |
          sum(rate(segue_http_requests_total{route!="ready", status=~"5.."}[5m]))
          / sum(rate(segue_http_requests_total{route!~"ready|alive"}[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of HTTP requests fail."
          runbook: docs/failures.md#kafka-is-down

  - name: segue-model
    rules:
      - alert: SegueModelDamaged
        # The second sees a service that cannot reach files which the trainer can.
        expr: |
          min(segue_model_intact) == 0
          or sum(rate(segue_outage_retries_total{cause="model"}[1m])) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The serving model's files cannot be read.
          runbook: docs/failures.md#a-damaged-model-file

      - alert: SegueModelChangeUnfinished
        expr: max(segue_model_pending) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: A new model was stored but has not taken over.
          runbook: docs/failures.md#a-crash-during-a-model-change

      - alert: SegueTrainingFailed
        expr: sum(increase(segue_trainings_total{outcome="failed"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A training failed. The trainer's log has the cause.
          runbook: docs/failures.md#a-crash-during-a-model-change

      - alert: SegueModelStale
        expr: |
          time() - max(segue_model_timestamp_seconds) > 7 * 86400
          and max(segue_untrained_changes) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The model is over a week old, and listens have changed. See `segue model list`.
          runbook: docs/failures.md#a-crash-during-a-model-change
