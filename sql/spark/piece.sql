-- A marked result -> some of its rows, in order.
SELECT * EXCEPT (sqlfce_mark) FROM {{ table }} WHERE sqlfce_mark BETWEEN {{ first }} AND {{ last }}
