sources:
  - {name: plain, path: plain.csv, description: Not hashed, csv: ~}
  - {name: listed, path: plain.csv, columns: [id, mm], csv: {}, xlsx: {sheet: 2024, range: $b$5:AA15}}
  - name: german
    path: german.csv
    binding: typed
    format: csv
    columns: [column0, column1]
    csv:
      delimiter: ;
      quote: ''
      skip: 01
      skip_blank_rows: false
      header: False
      encoding: latin1
      nulls: [NULL, 1.50, '']
      quoted_nulls: false
      decimal_separator: ','
      thousands_separator: .
      date_format: '%d.%m.%Y'
  - {name: quoted, path: plain.csv, csv: {quote: "'", nulls: []}}
  - {name: lines, path: rows.txt, format: ndjson}
  - {name: inline, rows: [{id: 1, mm: 1.50}, {id: 2, mm: null}]}
  - {name: globbed, kind: collection, glob: pages/*.csv}
  - name: paged
    kind: collection
    binding: typed
    pages:
      - {path: plain.csv}
      - path: pages/a.csv
        id: 007
        url: https://example.org/a
        fetched_at: 2024-03-01T10:00:00Z
        revision: 007
        discovered_at: 2024-03-01T09:00:00+01:00
