COPY {{ table }} FROM STDIN (FORMAT csv)
