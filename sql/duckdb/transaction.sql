-- Outside a transaction, every statement gets a new identifier.
SELECT txid_current()
