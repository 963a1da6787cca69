# Each file stands for a message: one order, or a list of them.
- route:
    id: paid-orders
    from:
      uri: file:inbox?initialDelay=0&sortBy=file:name
      steps:
        - unmarshal:
            json: {}
        - to:
            uri: transform:query
            parameters:
              query: resource:file:paid-orders.sql
              pluginInput: orders
              throwExceptionOnFailure: false
        - choice:
            when:
              - expression:
                  simple:
                    expression: "${header.CamelTransformErrorCode} != null"
                steps:
                  - to:
                      uri: file:refused
              - expression:
                  simple:
                    expression: "${header.CamelTransformRowCount} > 0"
                steps:
                  - marshal:
                      json: {}
                  - to:
                      uri: file:paid
