-- cells -> counted: all but the rows of weight 0. Those without a class stay, to be reported as skipped.
SELECT * FROM {{ ref("cells") }} WHERE row_weight > 0 OR class_value IS NULL
