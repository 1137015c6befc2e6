from tests.features.embeddings.stand_in import encoded  # noqa: F401
