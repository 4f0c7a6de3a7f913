# A server, Prometheus and Grafana, each published on this machine alone:
#   docker compose -f deploy/compose.yaml up --build
# The dashboard is then at http://127.0.0.1:3000. To give it something to show:
#   docker compose -f deploy/compose.yaml exec vorhalt vorhalt load --call stream --duration 300
name: vorhalt

services:
  vorhalt:
    build: ..
    image: vorhalt
    ports: ["127.0.0.1:50051:50051"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 512m
    # Longer than the server's --drain_delay and --shutdown_timeout together.
    stop_grace_period: 15s
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      # Anyone who reaches the port may look, and nobody can sign in.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/vorhalt.json
    volumes:
      - ./monitoring/grafana_datasource.yml:/etc/grafana/provisioning/datasources/vorhalt.yml:ro
      - ./monitoring/grafana_provider.yml:/etc/grafana/provisioning/dashboards/vorhalt.yml:ro
      - ./monitoring/dashboard.json:/etc/grafana/dashboards/vorhalt.json:ro
    restart: unless-stopped

volumes:
  prometheus:
