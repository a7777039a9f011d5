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

-- The id of a reading that was joined to another, so that the feeds which name it go on.
CREATE TABLE former_readers (
    id TEXT PRIMARY KEY,
    reader_id TEXT NOT NULL REFERENCES readers ON DELETE CASCADE
);
CREATE INDEX former_readers_reader ON former_readers (reader_id);
