# The messages of a recording are acknowledged already, so its save is tried until it succeeds.
- onException:
    exception:
      - org.apache.camel.component.file.GenericFileOperationFailedException
    redeliveryPolicy:
      maximumRedeliveries: -1
      redeliveryDelay: 5000
      retryAttemptedLogLevel: WARN

- errorHandler:
    defaultErrorHandler:
      redeliveryPolicy:
        logStackTrace: false
        logExhaustedMessageHistory: false

- route:
    id: record
    from:
      # Any consumer will do. Here each file is one message.
      uri: file:inbox
      parameters:
        sortBy: file:name
        # Or a message that cannot be recorded would be tried for ever.
        moveFailed: ../refused
        initialDelay: 0
      steps:
        - aggregate:
            aggregationStrategy: recorder
            correlationExpression:
              constant:
                expression: all
            # Four messages, or fewer once none has come for a minute.
            completionSize: 4
            completionTimeout: 60000
            # Or a stop would drop the open recording, and not wait for one that is being saved.
            forceCompletionOnStop: true
            steps:
              - to:
                  uri: "file:recordings?fileName=${exchangeId}.ndjson&tempPrefix=."

- route:
    id: derive
    from:
      # After a retryable error the recording stays here for the next poll.
      uri: file:recordings
      parameters:
        move: done
        initialDelay: 0
        delay: 200
      steps:
        - to:
            uri: transform:run
            parameters:
              recipe: file:gauges.yaml
              throwExceptionOnFailure: false
        - choice:
            when:
              - expression:
                  simple:
                    expression: "${header.CamelTransformErrorCode} != null"
                steps:
                  - to:
                      uri: "file:refused?fileName=${file:name.noext}.error.json"
            otherwise:
              steps:
                - to:
                    uri: "file:tables?fileName=${file:name.noext}.csv&tempPrefix=."
