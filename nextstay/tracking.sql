-- name: has_tables
select to_regclass('nextstay_mlflow.alembic_version') is not null;

-- name: move_artifacts
update nextstay_mlflow.experiments set artifact_location = %(new)s where artifact_location = %(old)s;
update nextstay_mlflow.runs set artifact_uri = replace(artifact_uri, %(old)s, %(new)s)
where starts_with(artifact_uri, %(old)s || '/');
