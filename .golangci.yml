version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - exhaustive
    - misspell
    - nilerr
    - revive
    - unparam
    - wastedassign
  settings:
    # A switch over kinds names every kind, even if it has a default, so that a new one cannot be forgotten.
    exhaustive:
      default-signifies-exhaustive: false
      ignore-enum-types: ^(reflect|go/token)\.
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
        - name: unreachable-code
        - name: unused-parameter
        - name: var-naming
  exclusions:
    generated: disable
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
