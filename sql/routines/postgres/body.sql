{% macro find_keys() %}
{# As in the command: by exact name, else ignoring letter case, outer spaces and what PostgreSQL cuts off. #}
IF sqlfce_rows[1] ?& sqlfce_keys IS NOT TRUE THEN
        FOR sqlfce_place IN 1 .. cardinality(sqlfce_keys) LOOP
            CONTINUE WHEN sqlfce_rows[1] ? sqlfce_keys[sqlfce_place];
            SELECT CASE WHEN count(*) = 1 THEN min(given) END INTO sqlfce_key FROM jsonb_object_keys(sqlfce_rows[1]) AS given
            WHERE lower(trim(given)) IN (lower(trim(sqlfce_keys[sqlfce_place])), lower(trim(CAST(sqlfce_keys[sqlfce_place] AS NAME))) COLLATE "default");
            IF sqlfce_key IS NULL THEN
                RAISE undefined_column USING MESSAGE = format(
                    'the input lacks %L, which the model was trained on; add it, as null if it is missing', sqlfce_keys[sqlfce_place]);
            END IF;
            sqlfce_keys[sqlfce_place] := sqlfce_key;
        END LOOP;
    END IF;
{%- endmacro %}
#variable_conflict use_column
DECLARE
    sqlfce_keys TEXT[] := ARRAY[{{ names }}];
    sqlfce_key TEXT;
    sqlfce_done BIGINT := 0;
{% if one_row %}
    sqlfce_rows JSONB[] := ARRAY[sqlfce_source];
BEGIN
    {{ find_keys() }}
    RETURN QUERY
{{ select }};
{% else %}
    sqlfce_rows JSONB[];
    sqlfce_object JSONB;
    sqlfce_cursor REFCURSOR;
BEGIN
    OPEN sqlfce_cursor NO SCROLL FOR EXECUTE format('SELECT to_jsonb(given.*) FROM %s AS given', sqlfce_source);
    -- The planner has no statistics on the steps below, and a loop over one of them can take hours.
    PERFORM set_config('enable_nestloop', 'off', TRUE);
    LOOP
    sqlfce_rows := '{}';
    WHILE cardinality(sqlfce_rows) < {{ batch_rows }} LOOP
        FETCH sqlfce_cursor INTO sqlfce_object;
        EXIT WHEN NOT FOUND;
        sqlfce_rows := array_append(sqlfce_rows, sqlfce_object);
    END LOOP;
    EXIT WHEN cardinality(sqlfce_rows) = 0;
    {{ find_keys() }}
    RETURN QUERY
{{ select }};
    sqlfce_done := sqlfce_done + cardinality(sqlfce_rows);
    END LOOP;
    CLOSE sqlfce_cursor;
{% endif %}
END
