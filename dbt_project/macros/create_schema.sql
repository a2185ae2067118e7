{# The migrations make every schema, and sign it, so that a stranger's is never taken over. #}
{% macro postgres__create_schema(relation) %}{% endmacro %}
