-- The columns are explained on the store's entities.

CREATE TABLE readers (
    id TEXT PRIMARY KEY,
    secret_hash TEXT NOT NULL UNIQUE,
    revision BIGINT NOT NULL,
    used_at BIGINT NOT NULL,
    size BIGINT NOT NULL,
    reading TEXT NOT NULL
);
CREATE INDEX readers_size ON readers (size);
