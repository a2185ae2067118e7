{# What is added while a run is under way waits for the next, so that all the marts see the same data. #}
{% macro loaded_for_this_run(table) -%}
    select * from {{ source('raw', table) }}
    where load_id <= (select last_load_id from {{ source('state', 'runs') }} order by release_id desc limit 1)
{%- endmacro %}
