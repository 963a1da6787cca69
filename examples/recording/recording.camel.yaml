- route:
    id: recording
    from:
      # Any consumer will do. Here each file is one message.
      uri: file:inbox
      parameters:
        sortBy: file:name
        initialDelay: 0
      steps:
        - aggregate:
            aggregationStrategy: recorder
            correlationExpression:
              constant:
                expression: all
            completionFromBatchConsumer: true
            steps:
              - to:
                  uri: "file:.?fileName=recording.ndjson"
              - to:
                  uri: "transform:run?recipe=file:gauges.yaml"
              - to:
                  uri: "file:.?fileName=gauges.csv"
