{# An aggregate: the first value of the column that is not null. #}
{% macro first_known(column, order_by) -%}
    (array_agg({{ column }} order by {{ order_by }}) filter (where {{ column }} is not null))[1]
{%- endmacro %}
