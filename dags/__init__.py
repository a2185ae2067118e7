"""The Airflow DAGs: order, retries and parameters."""
