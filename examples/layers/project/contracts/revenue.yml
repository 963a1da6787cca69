contracts:
  - name: revenue_for_finance
    model: gold.revenue
    columns:
      - {name: region, type: string, nullable: false}
      - {name: revenue, type: decimal}
    assertions:
      - unique(region)
