"""The local services: Postgres, Airflow, MLflow and the web page."""
