# Alert rules for terrane. Name this file under rule_files in prometheus.yml.
groups:
  - name: terrane
    rules:
      - alert: TerraneFramesStopped
        expr: rate(terrane_frames_total[1m]) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} answers scrapes but runs no frames."
          description: The update loop is stuck. A goroutine profile shows where.

      - alert: TerraneObserverHeld
        expr: terrane_longest_hold_seconds > 10
        labels: {severity: critical}
        annotations:
          summary: "A player on {{ $labels.instance }} has waited {{ $value | humanizeDuration }} for ground."
          description: Source errors mean that it cannot be read; a backlog of loads, that the source is slow.

      - alert: TerraneSourceFailing
        expr: rate(terrane_source_errors_total[2m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Loads keep failing on {{ $labels.instance }}."
          description: The streamer's Failed events name each landblock and its error.

      - alert: TerraneStreamingBehind
        expr: terrane_oldest_deferred_seconds > 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Finished loads on {{ $labels.instance }} wait {{ $value | humanizeDuration }} for a frame."
          description: Raise the streaming budget, or make the rings smaller.

      - alert: TerraneStreamingOverBudget
        expr: rate(terrane_streaming_overruns_total[2m]) / rate(terrane_frames_total[2m]) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Streaming overruns in {{ $value | humanizePercentage }} of frames on {{ $labels.instance }}."
          description: terrane_streaming_seconds_total says in which stage.

      - alert: TerraneOutOfRoom
        expr: terrane_starved_landblocks > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} landblocks do not fit under the byte cap on {{ $labels.instance }}."
          description: Raise MaxBytes, or make the rings smaller.

      - alert: TerraneShedding
        expr: terrane_load_factor < 1 or terrane_rule_level > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The governor is giving up detail on {{ $labels.instance }}."
          description: terrane_step_seconds_total says which phase is dear.

      - alert: TerraneLosingTime
        expr: terrane_time_scale < 1 or rate(terrane_dropped_ticks_total[1m]) > 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The simulation on {{ $labels.instance }} is slower than real time."
          description: The governor has slowed the clock, or frames are so long that ticks are dropped.

      - alert: TerraneIntegrateBound
        expr: terrane_integrate_bound == 1
        labels: {severity: warning}
        annotations:
          summary: "Free bodies overload the step on {{ $labels.instance }}."
          description: Raise max_physics_stride, make more bodies eligible for it, or have fewer.

      - alert: TerraneNotSaving
        expr: terrane_store_failing == 1 or terrane_save_writing_seconds > 10
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The world on {{ $labels.instance }} is not being saved."
          description: Its store is full, failed or very slow. A crash now loses all since the last save.
