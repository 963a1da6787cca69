contracts:
  - name: ids
    model: gold.fixed
    columns: [{name: id, type: integer}]
