apiVersion: 1
providers:
  - name: segue
    type: file
    options: {path: /etc/grafana/dashboards}
