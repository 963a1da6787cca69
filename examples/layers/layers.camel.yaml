# A dropped file becomes the project's source. The build then redoes what reads it, and nothing else.
- route:
    id: layers
    from:
      uri: file:inbox?initialDelay=0&sortBy=file:name
      steps:
        - to:
            uri: file:project/drop?fileName=sales.csv&tempPrefix=.
        - to:
            uri: transform:models?project=project&throwExceptionOnFailure=false
        - to:
            uri: file:reports?fileName=${file:onlyname.noext}.json
        - setBody:
            expression:
              constant:
                expression: select * from gold.revenue order by region
        - to:
            uri: transform:execute?database=project/warehouse.duckdb
        - to:
            uri: file:.?fileName=revenue.csv
