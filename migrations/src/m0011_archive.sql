-- The columns are explained on the store's entities.

CREATE TABLE versions (
    id BIGINT PRIMARY KEY,
    page_id BIGINT NOT NULL REFERENCES pages ON DELETE CASCADE,
    site_id BIGINT NOT NULL,
    completeness TEXT NOT NULL,
    size BIGINT NOT NULL,
    length BIGINT NOT NULL,
    replaced_at BIGINT,
    edition BIGINT,
    sources TEXT NOT NULL,
    trail BYTEA NOT NULL,
    trace BYTEA,
    text TEXT,
    base BYTEA,
    packed BYTEA NOT NULL
);
CREATE TABLE pictures (hash TEXT PRIMARY KEY, size BIGINT NOT NULL, bytes BYTEA NOT NULL);
CREATE TABLE picture_uses (
    version_id BIGINT NOT NULL REFERENCES versions ON DELETE CASCADE,
    hash TEXT NOT NULL,
    site_id BIGINT NOT NULL,
    size BIGINT NOT NULL,
    PRIMARY KEY (version_id, hash)
) WITHOUT ROWID;
CREATE INDEX picture_uses_of_site ON picture_uses (site_id, hash, size);
CREATE INDEX picture_uses_of_picture ON picture_uses (hash);

CREATE TABLE edit_sessions (
    site_id BIGINT NOT NULL,
    at BIGINT NOT NULL,
    page_id BIGINT NOT NULL REFERENCES pages ON DELETE CASCADE,
    first_action INTEGER NOT NULL,
    began_at BIGINT NOT NULL,
    kind TEXT NOT NULL,
    forked_from TEXT,
    words_added INTEGER NOT NULL,
    words_removed INTEGER NOT NULL,
    PRIMARY KEY (site_id, at, page_id, first_action)
) WITHOUT ROWID;
CREATE INDEX edit_sessions_of_page ON edit_sessions (page_id);
CREATE INDEX edit_sessions_forks ON edit_sessions (forked_from) WHERE forked_from IS NOT NULL;

CREATE TABLE losses (
    site_id BIGINT PRIMARY KEY REFERENCES sites ON DELETE CASCADE,
    at BIGINT NOT NULL,
    pages BIGINT NOT NULL,
    unlisted_before BIGINT NOT NULL
);

ALTER TABLE items ADD COLUMN first_action INTEGER;
ALTER TABLE items ADD COLUMN last_action_at BIGINT;
UPDATE items SET last_action_at = at WHERE at > 0;

-- `packed` is in the old format, or empty, until the store has converted it.
INSERT INTO versions (id, page_id, site_id, completeness, size, length, sources, trail, text, packed)
    SELECT id, id, site_id,
        CASE WHEN fingerprint IS NULL AND packed IS NULL AND NOT gone THEN 'synopsis' ELSE 'summary' END,
        0, 0, coalesce(sources, ''), CAST('' AS BYTEA), text, coalesce(packed, CAST('' AS BYTEA))
    FROM pages LEFT JOIN stories ON page_id = id WHERE search_place IS NOT NULL OR packed IS NOT NULL;
DROP TABLE stories;
CREATE INDEX versions_of_page ON versions (page_id);
CREATE INDEX versions_of_site ON versions (site_id, size);
CREATE INDEX versions_partial ON versions (site_id, completeness, page_id) WHERE completeness <> 'whole' AND replaced_at IS NULL;

DROP INDEX pages_outdated;
ALTER TABLE pages DROP COLUMN text;
ALTER TABLE pages ADD COLUMN version_id BIGINT;
ALTER TABLE pages ADD COLUMN stored_date TEXT;
UPDATE pages SET version_id = (SELECT id FROM versions WHERE versions.id = pages.id),
    stored_date = CASE WHEN kept_its_date OR NOT is_news THEN entry_date END;
ALTER TABLE pages DROP COLUMN is_news;
ALTER TABLE pages DROP COLUMN kept_its_date;
ALTER TABLE pages DROP COLUMN fingerprint;
ALTER TABLE pages DROP COLUMN referenced;
ALTER TABLE pages DROP COLUMN reader;

-- A private wiki's pages return one by one, as it serves them again. 1 is the bit for a page that is gone.
UPDATE pages SET gone = TRUE WHERE site_id IN
    (SELECT id FROM sites WHERE state = 'private' OR state = 'blocked' AND prior_state = 'private');
DELETE FROM flags WHERE site_id IN (SELECT id FROM sites WHERE state = 'private' OR state = 'blocked' AND prior_state = 'private');
UPDATE sites SET flag_read_at = NULL WHERE state = 'private' OR state = 'blocked' AND prior_state = 'private';
UPDATE items SET hidden = hidden | 1 WHERE hidden & 1 = 0 AND page_id IN (SELECT id FROM pages WHERE gone);
DELETE FROM rosters WHERE NOT is_local AND name IN (
    SELECT column1 || host || '/' || slug FROM (VALUES ('ROSTER '), ('REFERENCES ')) AS lines, pages, sites
    WHERE sites.id = site_id AND gone AND alias_of IS NULL
);

-- Every page is fetched again: the last edited first, but behind those that were never fetched.
UPDATE pages SET read_rank = updated_at / 1000, read_after = 0, attempts = 0
    WHERE listed AND version_id IS NOT NULL AND read_rank IS NULL;
UPDATE sites SET read_rank = 0, read_after = coalesce(wait_until, 0)
    WHERE read_rank IS NULL AND id IN (SELECT site_id FROM pages WHERE read_rank IS NOT NULL);

-- Before it opens, the store converts the pages and builds their indexes, and deletes those two counters.
DELETE FROM marks;
DELETE FROM links;
DELETE FROM counters WHERE name IN ('indexed', 'keyed', 'outdated');
INSERT INTO counters SELECT 'converted', 0 WHERE EXISTS (SELECT 1 FROM versions);
INSERT INTO counters SELECT 'indexed', 0 WHERE EXISTS (SELECT 1 FROM versions);
INSERT INTO counters SELECT 'versions', max(id) FROM versions HAVING count(*) > 0;
INSERT INTO counters SELECT 'outdated', count(*) FROM pages
    WHERE version_id IS NOT NULL AND read_rank IS NOT NULL HAVING count(*) > 0;
