sources:
  - name: supplier
    path: export.csv
    # The delimiter, the title, the blank rows and the padded header need no option.
    csv:
      nulls: ["", "n/a"]
      decimal_separator: ","
      thousands_separator: "."
    types:
      price: decimal(9,2)
      stock: integer
      delivered: {type: date, format: "%d/%m/%Y"}
    on_bad_row: reject
    line_column: _line # lets the checks name a line too
transform:
  engine: duckdb_sql
  steps:
    - step_id: prices
      sql: select sku, article, price, stock, delivered, _line from supplier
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
  - {assert: no_nulls(price), on_failure: reject, column: price, message: Every article needs a price.}
  # An unknown stock passes.
  - {assert: stock >= 0, on_failure: reject, column: stock, message: The stock cannot be negative.}
max_rejected: 50%
