# nextstay with Celery workers. docs/deploying.md says how to make the passwords and add data.
name: nextstay

x-environment: &environment
  NEXTSTAY_DATABASE_URL: postgresql://nextstay:${POSTGRES_PASSWORD:?see docs/deploying.md}@postgres:5432/nextstay
  NEXTSTAY_BROKER_URL: redis://:${REDIS_PASSWORD:?see docs/deploying.md}@redis:6379/0
  NEXTSTAY_AIRFLOW_URL: http://airflow:8080
  NEXTSTAY_MLFLOW_URL: http://mlflow:5000
  NEXTSTAY_ADMIN_PASSWORD: ${ADMIN_PASSWORD:?see docs/deploying.md}
  NEXTSTAY_AIRFLOW_SECRET: ${AIRFLOW_SECRET:?see docs/deploying.md}
  NEXTSTAY_API_TOKEN: ${API_TOKEN:?see docs/deploying.md}
  NEXTSTAY_WEBHOOK_URL: ${WEBHOOK_URL:-}

x-nextstay: &nextstay
  build: .
  init: true
  restart: unless-stopped
  environment: *environment
  configs:
    - {source: settings, target: /home/nextstay/home/nextstay.toml}
    - {source: matches, target: /home/nextstay/home/hotel_matches.csv}
  volumes:
    # Only so that Airflow's UI can show the workers' logs. No step reads another's files.
    - logs:/home/nextstay/home/airflow/logs
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-patience: &patience
  interval: 30s
  timeout: 30s
  start_period: 2m

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200, -c, work_mem=96MB, -c, jit=off, -c, log_min_error_statement=panic,
              -c, log_error_verbosity=terse]
    shm_size: 1g
    environment:
      POSTGRES_USER: nextstay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/deploying.md}
    ports: ["127.0.0.1:5432:5432"]
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, nextstay]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?see docs/deploying.md}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see docs/deploying.md}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

  airflow:
    <<: *nextstay
    command: [serve, airflow, --host, 0.0.0.0, --port, "8080"]
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8080/api/v2/version').raise_for_status()"]

  scheduler:
    <<: *nextstay
    command: [serve, scheduler]
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import httpx; assert httpx.get('http://airflow:8080/api/v2/monitor/health').json()['scheduler']['status'] == 'healthy'"]

  dag-processor:
    <<: *nextstay
    command: [serve, dag-processor]
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import httpx; assert httpx.get('http://airflow:8080/api/v2/monitor/health').json()['dag_processor']['status'] == 'healthy'"]

  worker:
    <<: *nextstay
    command: [serve, worker]
    deploy:
      replicas: ${WORKERS:-2}
    healthcheck:
      <<: *patience
      test: [CMD-SHELL, 'celery --broker "$$NEXTSTAY_BROKER_URL" inspect ping | grep -q "@$$(hostname): OK"']

  mlflow:
    <<: *nextstay
    command: [serve, mlflow, --host, 0.0.0.0, --port, "5000"]
    environment:
      <<: *environment
      MLFLOW_SERVER_ALLOWED_HOSTS: mlflow:5000,localhost:5000,127.0.0.1:5000
    ports: ["127.0.0.1:5000:5000"]
    volumes: [artifacts:/home/nextstay/home/mlflow]
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:5000/health').raise_for_status()"]

  web:
    <<: *nextstay
    command: [serve, web, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *environment
      # Here they are only links, for a browser outside the containers.
      NEXTSTAY_AIRFLOW_URL: http://127.0.0.1:8080
      NEXTSTAY_MLFLOW_URL: http://127.0.0.1:5000
    ports: ["127.0.0.1:8000:8000"]
    volumes: []
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import httpx; httpx.get('http://127.0.0.1:8000/api/health')"]

configs:
  settings:
    file: ${SETTINGS:-/dev/null}
  matches:
    file: ${MATCHES:-/dev/null}

volumes:
  postgres:
  artifacts:
  logs:
