{% macro on_five_point_scale(rating) -%}
    1 + 4 * ({{ rating }} - scale_low) / (scale_high - scale_low)
{%- endmacro %}
