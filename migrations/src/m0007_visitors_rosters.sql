-- The columns are explained on the store's entities.

ALTER TABLE rosters ADD COLUMN is_visitors BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE rosters ADD COLUMN is_listed BOOLEAN NOT NULL DEFAULT TRUE;
ALTER TABLE rosters ADD COLUMN key_hash TEXT;
ALTER TABLE rosters ADD COLUMN deleted_by_operator BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX rosters_listed ON rosters (is_local, is_listed);
CREATE INDEX rosters_keys ON rosters (key_hash) WHERE key_hash IS NOT NULL;

CREATE TABLE roster_versions (
    roster TEXT NOT NULL REFERENCES rosters ON DELETE CASCADE,
    revision BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    by_operator BOOLEAN NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (roster, revision)
);
INSERT INTO roster_versions
    SELECT name, revision, coalesce(read_at, asked_at), TRUE, title, text FROM rosters WHERE is_local;
