# The rules expect the scrape job to be named vorhalt. alerts_test.yml tests them.
groups:
  - name: vorhalt
    rules:
      - alert: VorhaltDown
        expr: absent(up{job="vorhalt"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No replica answers Prometheus.

      - alert: VorhaltReplicaDown
        expr: up{job="vorhalt"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: This replica does not answer Prometheus.

      - alert: VorhaltRestarting
        expr: changes(process_start_time_seconds{job="vorhalt"}[15m]) > 2
        labels: {severity: warning}
        annotations:
          summary: This replica keeps restarting. Look at its log and its memory limit.

      # A stream is one call, so its batches are counted too.
      - alert: VorhaltOverloaded
        expr: |
          sum(rate(vorhalt_refusals_total{job="vorhalt", reason!~"too_large|stalled|token"}[2m]))
            / (sum(rate(grpc_server_started_total{job="vorhalt"}[2m]))
               + sum(rate(vorhalt_stream_batches_total{job="vorhalt"}[2m]))) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of calls and streamed batches are refused for load. Add replicas or CPUs.

      - alert: VorhaltBusy
        expr: rate(vorhalt_worker_busy_seconds_total{job="vorhalt"}[5m]) / vorhalt_workers > 0.8
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: This replica's workers are busy over 80% of the time.

      # 25 ms is the first bucket beyond a tick at 60 Hz.
      - alert: VorhaltQueueing
        expr: |
          histogram_quantile(0.99, sum by (le) (
            rate(vorhalt_queue_wait_seconds_bucket{job="vorhalt"}[5m]))) > 0.025
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of the work waits more than 25 ms for a worker.

      - alert: VorhaltFailing
        expr: |
          sum(rate(grpc_server_handled_total{job="vorhalt", grpc_code=~"Internal|Unknown"}[5m]))
            + sum(rate(vorhalt_stream_batches_total{job="vorhalt", grpc_code=~"Internal|Unknown"}[5m]))
            > 0
        labels: {severity: critical}
        annotations:
          summary: Calls fail within the server. Look at its log.

      - alert: VorhaltTokensRefused
        expr: sum(rate(vorhalt_refusals_total{job="vorhalt", reason="token"}[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Callers keep coming with a missing or wrong token.

      - alert: VorhaltReloadFailed
        expr: increase(vorhalt_reloads_total{job="vorhalt", result="failed"}[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: A changed certificate or token file could not be used. Look at the log.

      - alert: VorhaltCertificateExpiring
        expr: (vorhalt_tls_certificate_expiry_timestamp_seconds{job="vorhalt"} > 0) - time() < 7 * 86400
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: This replica's certificate expires within a week.
