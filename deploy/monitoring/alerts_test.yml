# promtool test rules deploy/monitoring/alerts_test.yml
# Each alert must fire for its cause, and keep quiet for what only looks like it.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: one replica goes down, and then the other
    interval: 1m
    input_series:
      - series: up{job="vorhalt", instance="a"}
        values: 1x1 0x20
      - series: up{job="vorhalt", instance="b"}
        values: 1x9 0x12
    alert_rule_test:
      - {alertname: VorhaltReplicaDown, eval_time: 4m, exp_alerts: []}
      - {alertname: VorhaltDown, eval_time: 9m, exp_alerts: []}
      - alertname: VorhaltReplicaDown
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: warning, job: vorhalt, instance: a}
            exp_annotations:
              summary: This replica does not answer Prometheus.
      - alertname: VorhaltDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica answers Prometheus.

  - name: three restarts, and one
    interval: 1m
    input_series:
      - series: process_start_time_seconds{job="vorhalt", instance="a"}
        values: 0 60 120 180 180
      - series: process_start_time_seconds{job="vorhalt", instance="b"}
        values: 0 0 120 120 120
    alert_rule_test:
      - alertname: VorhaltRestarting
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: warning, job: vorhalt, instance: a}
            exp_annotations:
              summary: This replica keeps restarting. Look at its log and its memory limit.

  - name: refusals of 0.5% and then 5%, among oversized requests
    interval: 1m
    input_series:
      - series: grpc_server_started_total{job="vorhalt"}
        values: 0+100x30
      - series: vorhalt_stream_batches_total{job="vorhalt"}
        values: 0+900x30
      - series: vorhalt_refusals_total{job="vorhalt", reason="work"}
        values: 0+5x15 125+50x14
      - series: vorhalt_refusals_total{job="vorhalt", reason="too_large"}
        values: 0+90x30
    alert_rule_test:
      - {alertname: VorhaltOverloaded, eval_time: 15m, exp_alerts: []}
      - alertname: VorhaltOverloaded
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Over 1% of calls and streamed batches are refused for load. Add replicas or CPUs.
      - {alertname: VorhaltTokensRefused, eval_time: 25m, exp_alerts: []}

  - name: the same work on two workers and on four
    interval: 1m
    input_series:
      - series: vorhalt_worker_busy_seconds_total{job="vorhalt", instance="a"}
        values: 0+110x30
      - series: vorhalt_worker_busy_seconds_total{job="vorhalt", instance="b"}
        values: 0+110x30
      - series: vorhalt_workers{job="vorhalt", instance="a"}
        values: 2x30
      - series: vorhalt_workers{job="vorhalt", instance="b"}
        values: 4x30
    alert_rule_test:
      - {alertname: VorhaltBusy, eval_time: 10m, exp_alerts: []}
      - alertname: VorhaltBusy
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: vorhalt, instance: a}
            exp_annotations:
              summary: This replica's workers are busy over 80% of the time.

  - name: long waits for 0.5% and then 10%
    interval: 1m
    input_series:
      - series: vorhalt_queue_wait_seconds_bucket{job="vorhalt", le="0.025"}
        values: 0+995x20 20800+900x19
      - series: vorhalt_queue_wait_seconds_bucket{job="vorhalt", le="0.05"}
        values: 0+1000x40
      - series: vorhalt_queue_wait_seconds_bucket{job="vorhalt", le="+Inf"}
        values: 0+1000x40
    alert_rule_test:
      - {alertname: VorhaltQueueing, eval_time: 20m, exp_alerts: []}
      - alertname: VorhaltQueueing
        eval_time: 38m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over 1% of the work waits more than 25 ms for a worker.

  - name: bad requests, and then one fault of the server's
    interval: 1m
    input_series:
      - series: grpc_server_handled_total{job="vorhalt", grpc_code="InvalidArgument"}
        values: 0+100x15
      - series: grpc_server_handled_total{job="vorhalt", grpc_code="Internal"}
        values: 0x15
      - series: vorhalt_stream_batches_total{job="vorhalt", grpc_code="Internal"}
        values: 0x10 1x4
    alert_rule_test:
      - {alertname: VorhaltFailing, eval_time: 10m, exp_alerts: []}
      - alertname: VorhaltFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Calls fail within the server. Look at its log.

  - name: a caller with an old token
    interval: 1m
    input_series:
      - series: vorhalt_refusals_total{job="vorhalt", reason="token"}
        values: 0+60x20
    alert_rule_test:
      - {alertname: VorhaltTokensRefused, eval_time: 5m, exp_alerts: []}
      - alertname: VorhaltTokensRefused
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Callers keep coming with a missing or wrong token.

  - name: a good reload and a bad one
    interval: 1m
    input_series:
      - series: vorhalt_reloads_total{job="vorhalt", instance="a", file="tls", result="ok"}
        values: 0x2 1x7
      - series: vorhalt_reloads_total{job="vorhalt", instance="a", file="tls", result="failed"}
        values: 0x5 1x4
    alert_rule_test:
      - {alertname: VorhaltReloadFailed, eval_time: 5m, exp_alerts: []}
      - alertname: VorhaltReloadFailed
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, job: vorhalt, instance: a, file: tls, result: failed}
            exp_annotations:
              summary: A changed certificate or token file could not be used. Look at the log.

  - name: certificates for five days and for thirty, and none
    interval: 1m
    input_series:
      - series: vorhalt_tls_certificate_expiry_timestamp_seconds{job="vorhalt", instance="a"}
        values: 432000x15
      - series: vorhalt_tls_certificate_expiry_timestamp_seconds{job="vorhalt", instance="b"}
        values: 2592000x15
      - series: vorhalt_tls_certificate_expiry_timestamp_seconds{job="vorhalt", instance="c"}
        values: 0x15
    alert_rule_test:
      - alertname: VorhaltCertificateExpiring
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: vorhalt, instance: a}
            exp_annotations:
              summary: This replica's certificate expires within a week.
