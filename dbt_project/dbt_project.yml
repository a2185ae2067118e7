name: nextstay
profile: nextstay

flags:
  send_anonymous_usage_stats: false

# The profile's schema is `nextstay`, so these become nextstay_staging and so on.
models:
  nextstay:
    staging:
      +schema: staging
      +materialized: view
    intermediate:
      +schema: intermediate
      +materialized: table
      +post_hook: analyze {{ this }}
    marts:
      +schema: marts
      +materialized: table
      +post_hook: analyze {{ this }}
      +persist_docs:
        relation: true
        columns: true
