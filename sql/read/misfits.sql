-- checked -> misfits: the number of rows, and whether any has a cell that does not fit.
SELECT count(*), bool_or(misfit) FROM {{ table }}
