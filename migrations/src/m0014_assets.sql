-- The columns are explained on the store's entities.

CREATE TABLE assets (
    version_id BIGINT NOT NULL REFERENCES versions ON DELETE CASCADE,
    address TEXT NOT NULL,
    site_id BIGINT NOT NULL,
    domain TEXT NOT NULL,
    other_holders TEXT NOT NULL,
    hash TEXT,
    url TEXT,
    etag TEXT,
    last_modified TEXT,
    seen_at BIGINT,
    replaced TEXT NOT NULL,
    is_withheld BOOLEAN NOT NULL,
    attempts INTEGER NOT NULL,
    due_at BIGINT,
    PRIMARY KEY (version_id, address)
);
CREATE INDEX assets_due ON assets (due_at, domain) WHERE due_at IS NOT NULL;
CREATE INDEX assets_url ON assets (url);

-- The store finds the stored pages' assets as it indexes them.
INSERT INTO counters SELECT 'indexed', 0 WHERE EXISTS (SELECT 1 FROM versions) ON CONFLICT DO NOTHING;
