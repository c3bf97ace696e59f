DESCRIBE FUNCTION {{ function }}
