# Each file stands for a message of prices. The transform of tables.sql carries them on from ticks to quotes.
- route:
    id: ticks
    from:
      uri: file:inbox?initialDelay=0&sortBy=file:name
      steps:
        - to:
            uri: transform:insert?database=prices.duckdb&table=ticks

# This route knows nothing of the first. After a restart it goes on where it stopped.
- route:
    id: board
    from:
      uri: transform:changes?database=prices.duckdb&table=quotes&subscriber=board&initialDelay=0&delay=100
      steps:
        - split:
            expression:
              simple:
                expression: "${body}"
            steps:
              - setHeader:
                  name: CamelFileName
                  expression:
                    simple:
                      expression: "${body[symbol]}.txt"
              - setBody:
                  expression:
                    simple:
                      expression: "${body[symbol]} is at ${body[price]}"
              - to:
                  uri: file:board
