apiVersion: 1
providers:
  - name: vorhalt
    type: file
    options:
      path: /etc/grafana/dashboards
