-- name: fail_orphans
update nextstay_airflow.dag_run set state = 'failed', end_date = now()
where dag_id = %(dag_id)s and state = 'running';
update nextstay_airflow.task_instance set state = 'failed', end_date = now()
where dag_id = %(dag_id)s and state in ('scheduled', 'queued', 'running', 'up_for_retry');
