sources:
  - {name: sales, path: drop/sales.csv}
