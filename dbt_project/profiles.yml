# nextstay fills these variables from its database URL.
nextstay:
  target: nextstay
  outputs:
    nextstay:
      type: postgres
      host: "{{ env_var('NEXTSTAY_DBT_HOST') }}"
      port: "{{ env_var('NEXTSTAY_DBT_PORT') | as_number }}"
      user: "{{ env_var('NEXTSTAY_DBT_USER') }}"
      password: "{{ env_var('DBT_ENV_SECRET_PASSWORD') }}"
      dbname: "{{ env_var('NEXTSTAY_DBT_DBNAME') }}"
      sslmode: "{{ env_var('NEXTSTAY_DBT_SSLMODE') }}"
      sslcert: "{{ env_var('NEXTSTAY_DBT_SSLCERT') }}"
      sslkey: "{{ env_var('NEXTSTAY_DBT_SSLKEY') }}"
      sslrootcert: "{{ env_var('NEXTSTAY_DBT_SSLROOTCERT') }}"
      schema: nextstay
      threads: 3
