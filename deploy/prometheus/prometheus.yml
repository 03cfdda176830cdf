# For docker-compose.yml. local.py prints the same for an instance of `segue up`.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: segue
    # Docker answers a service's name with the address of each of its copies.
    dns_sd_configs:
      - names: [trainer, centroids, transitions, refiner, index, recommender, gateway]
        type: A
        port: 9100
        refresh_interval: 15s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
