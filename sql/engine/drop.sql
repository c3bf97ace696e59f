DROP {{ kind }} IF EXISTS {{ table }}
