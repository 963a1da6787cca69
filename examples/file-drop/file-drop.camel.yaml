- route:
    id: file-drop
    # A retryable error still throws. It is logged, and the file and its marker stay for the next poll.
    errorHandler:
      defaultErrorHandler:
        redeliveryPolicy:
          logStackTrace: false
          logExhaustedMessageHistory: false
    from:
      uri: file:inbox
      parameters:
        includeExt: csv
        # The writer creates NAME.csv.done once NAME.csv is whole. Until then the file is not opened.
        doneFileName: "${file:name}.done"
        # Only after the table or the error is written.
        move: "../${exchangeProperty.shelf}/${exchangeProperty.keptAs}"
        initialDelay: 0
      steps:
        # The time keeps a file from replacing an earlier one of the same name.
        - setProperty:
            name: keptAs
            expression:
              simple:
                expression: "${date-with-timezone:now:UTC:yyyyMMdd'T'HHmmssSSS}-${file:name}"
        - to:
            uri: transform:run
            parameters:
              recipe: file:monthly-rain.yaml
              throwExceptionOnFailure: false
        - choice:
            when:
              - expression:
                  simple:
                    expression: "${header.CamelTransformErrorCode} != null"
                steps:
                  - setProperty:
                      name: shelf
                      expression:
                        constant:
                          expression: refused
                  - to:
                      uri: "file:refused?fileName=${exchangeProperty.keptAs}.error.json&tempPrefix=."
                  - log:
                      logName: file-drop
                      message: "${file:name} was refused: ${header.CamelTransformErrorCode}"
            otherwise:
              steps:
                - setProperty:
                    name: shelf
                    expression:
                      constant:
                        expression: accepted
                - to:
                    uri: "file:tables?tempPrefix=.&eagerDeleteTargetFile=false"
                - log:
                    logName: file-drop
                    message: "${file:name} became a table of ${header.CamelTransformRowCount} rows"
