- route:
    id: orders
    from:
      uri: file:inbox
      parameters:
        move: ../received
        sortBy: file:name
        initialDelay: 0
      steps:
        - to:
            uri: transform:run
            parameters:
              recipe: file:orders.yaml
              throwExceptionOnFailure: false
        - choice:
            when:
              - expression:
                  simple:
                    expression: "${header.CamelTransformErrorCode} != null"
                steps:
                  - setBody:
                      expression:
                        simple:
                          expression: "${header.CamelTransformErrorCode}: ${header.CamelTransformErrorDetail}"
                  - to:
                      uri: "file:refused?fileName=${file:name.noext}.txt"
            otherwise:
              steps:
                - to:
                    uri: "file:tables?fileName=${file:name.noext}.csv&tempPrefix=."
