DROP {{ kind }} IF EXISTS {{ table }} CASCADE
