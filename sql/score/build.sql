-- header -> build: what tells this training of the model from every other.
SELECT value FROM {{ ref("header") }} WHERE setting = 'build'
