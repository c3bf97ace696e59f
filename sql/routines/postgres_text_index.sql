{# A B-tree refuses long text. #}
CREATE INDEX ON {{ table }} USING hash (text_value COLLATE "C")
