FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY pyproject.toml uv.lock ./
ENV UV_PROJECT_ENVIRONMENT=/opt/nextstay
RUN uv sync --frozen --no-dev --extra celery --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra celery --no-editable

FROM python:3.12-slim
COPY --from=build /opt/nextstay /opt/nextstay
RUN useradd --create-home nextstay
USER nextstay
ENV PATH=/opt/nextstay/bin:$PATH NEXTSTAY_HOME=/home/nextstay/home
RUN mkdir -p -m 700 $NEXTSTAY_HOME/airflow $NEXTSTAY_HOME/airflow/logs $NEXTSTAY_HOME/mlflow
ENTRYPOINT ["nextstay"]
