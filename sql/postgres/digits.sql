-- read_spool -> digits: the most digits before and after the point in a NUMERIC column, and whether all is finite.
SELECT
    coalesce(max(length(ltrim(split_part(f{{ place }}, '.', 1), '-0'))), 0),
    coalesce(max(length(split_part(f{{ place }}, '.', 2))), 0),
    coalesce(bool_and(f{{ place }} NOT IN ('NaN', 'Infinity', '-Infinity')), true)
FROM {{ ref("read_spool") }}
