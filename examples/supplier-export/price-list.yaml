sources:
  - name: supplier
    path: export.csv
    binding: typed
    # The delimiter, the title, the blank rows and the padded header need no option.
    csv:
      nulls: ["", "n/a"]
      decimal_separator: ","
      thousands_separator: "."
      date_format: "%d/%m/%Y"
transform:
  engine: duckdb_sql
  steps:
    - step_id: prices
      sql: select sku, article, price, stock, delivered from supplier
table:
  name: price_list
  grain: [sku]
  columns:
    - {name: sku, type: string, nullable: false}
    - {name: article, type: string}
    - {name: price, type: decimal}
    - {name: stock, type: integer}
    - {name: delivered, type: date}
checks:
  - row_count > 0
  - unique(sku)
  - {assert: no_nulls(price), on_failure: reject}
  - {assert: stock >= 0, on_failure: reject} # an unknown stock passes
