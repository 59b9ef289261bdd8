# Mine
model: large
plugins:
  enabled:
    - "notes" # first
  disabled: [old, 'older']
notes: |
  plugins:
