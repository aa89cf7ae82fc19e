# For promtool test rules. Each instance has one fault, except that "well" has only passing ones.
rule_files: [../alerts.yml]
evaluation_interval: 30s
tests:
  - interval: 30s
    input_series:
      - {series: 'terrane_frames_total{instance="well"}', values: 0+1800x30}
      - {series: 'terrane_longest_hold_seconds{instance="well"}', values: 9x30}
      - {series: 'terrane_source_errors_total{instance="well"}', values: 0 3x29}
      - {series: 'terrane_oldest_deferred_seconds{instance="well"}', values: 2 2 2 0x27}
      - {series: 'terrane_streaming_overruns_total{instance="well"}', values: 0+17x30}
      - {series: 'terrane_starved_landblocks{instance="well"}', values: 4x8 0x21}
      - {series: 'terrane_load_factor{instance="well"}', values: 0.5x15 1x14}
      - {series: 'terrane_rule_level{instance="well"}', values: 0x30}
      - {series: 'terrane_time_scale{instance="well"}', values: 1x30}
      - {series: 'terrane_dropped_ticks_total{instance="well"}', values: 0+20x30}
      - {series: 'terrane_integrate_bound{instance="well"}', values: 0x30}

      - {series: 'terrane_frames_total{instance="stuck"}', values: 900x30}
      - {series: 'terrane_longest_hold_seconds{instance="held"}', values: 0+30x30}
      - {series: 'terrane_source_errors_total{instance="unreadable"}', values: 0+1x30}
      - {series: 'terrane_oldest_deferred_seconds{instance="behind"}', values: 2x30}
      - {series: 'terrane_frames_total{instance="overrun"}', values: 0+1800x30}
      - {series: 'terrane_streaming_overruns_total{instance="overrun"}', values: 0+36x30}
      - {series: 'terrane_starved_landblocks{instance="full"}', values: 4x30}
      - {series: 'terrane_load_factor{instance="loaded"}', values: 0.75x30}
      - {series: 'terrane_rule_level{instance="ruled"}', values: 1x30}
      - {series: 'terrane_time_scale{instance="slowed"}', values: 0.5x30}
      - {series: 'terrane_dropped_ticks_total{instance="dropping"}', values: 0+60x30}
      - {series: 'terrane_integrate_bound{instance="bound"}', values: 1x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (max_over_time(ALERTS{alertstate="firing"}[15m]))
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="TerraneFramesStopped", instance="stuck"}', value: 1}
          - {labels: '{alertname="TerraneObserverHeld", instance="held"}', value: 1}
          - {labels: '{alertname="TerraneSourceFailing", instance="unreadable"}', value: 1}
          - {labels: '{alertname="TerraneStreamingBehind", instance="behind"}', value: 1}
          - {labels: '{alertname="TerraneStreamingOverBudget", instance="overrun"}', value: 1}
          - {labels: '{alertname="TerraneOutOfRoom", instance="full"}', value: 1}
          - {labels: '{alertname="TerraneShedding", instance="loaded"}', value: 1}
          - {labels: '{alertname="TerraneShedding", instance="ruled"}', value: 1}
          - {labels: '{alertname="TerraneLosingTime", instance="slowed"}', value: 1}
          - {labels: '{alertname="TerraneLosingTime", instance="dropping"}', value: 1}
          - {labels: '{alertname="TerraneIntegrateBound", instance="bound"}', value: 1}
    alert_rule_test:
      - eval_time: 90s
        alertname: TerraneObserverHeld
        exp_alerts:
          - exp_labels: {severity: critical, instance: held}
            exp_annotations:
              summary: A player on held has waited 1m 30s for ground.
              description: Source errors mean that it cannot be read; a backlog of loads, that the source is slow.
