# The Prometheus of ../compose.yaml.
global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: vorhalt
    static_configs:
      - targets: ["vorhalt:9464"]
