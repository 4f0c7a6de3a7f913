# Scrapes a vorhalt-server on this machine, at its default --metrics_listen:
#   prometheus --config.file=deploy/prometheus.yml --web.listen-address=127.0.0.1:9090
global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [monitoring/alerts.yml]

scrape_configs:
  - job_name: vorhalt
    static_configs:
      - targets: ["127.0.0.1:9464"]
