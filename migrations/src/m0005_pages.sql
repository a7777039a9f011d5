-- The columns are explained on the store's entities.

ALTER TABLE pages ADD COLUMN reader INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pages ADD COLUMN family BIGINT;
ALTER TABLE pages ADD COLUMN forked_at BIGINT;
ALTER TABLE items ADD COLUMN untouched BIGINT;

CREATE TABLE stories (
    page_id BIGINT PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    edition BIGINT NOT NULL,
    sources TEXT NOT NULL,
    trail BYTEA NOT NULL,
    packed BYTEA NOT NULL
);
CREATE TABLE marks (
    mark BIGINT NOT NULL,
    page_id BIGINT NOT NULL REFERENCES pages ON DELETE CASCADE,
    PRIMARY KEY (mark, page_id)
) WITHOUT ROWID;
CREATE INDEX marks_of_page ON marks (page_id);
CREATE TABLE links (
    target BIGINT NOT NULL,
    page_id BIGINT NOT NULL REFERENCES pages ON DELETE CASCADE,
    turn INTEGER NOT NULL,
    PRIMARY KEY (target, page_id)
) WITHOUT ROWID;
CREATE INDEX links_of_page ON links (page_id);
CREATE TABLE concerns (
    host TEXT NOT NULL,
    item_id BIGINT NOT NULL REFERENCES items ON DELETE CASCADE,
    why TEXT NOT NULL,
    PRIMARY KEY (host, item_id, why)
) WITHOUT ROWID;
CREATE INDEX concerns_of_item ON concerns (item_id);

UPDATE items SET untouched = 0 WHERE kind = 'forked' AND changes IS NULL;
UPDATE pages SET forked_at = updated_at WHERE origin IS NOT NULL;

-- Every page is read again: the last edited first, but behind those that were never read.
UPDATE pages SET read_rank = updated_at / 1000, read_after = 0, attempts = 0
    WHERE listed AND fingerprint IS NOT NULL AND read_rank IS NULL;
UPDATE sites SET read_rank = 0, read_after = coalesce(wait_until, 0)
    WHERE read_rank IS NULL AND id IN (SELECT site_id FROM pages WHERE read_rank IS NOT NULL);

DROP INDEX pages_twins;
CREATE INDEX pages_family ON pages (family, gone, site_id) WHERE family IS NOT NULL;
CREATE INDEX pages_found ON pages (search_place, family, site_id, title) WHERE search_place IS NOT NULL;
CREATE INDEX pages_forked ON pages (site_id, gone, origin, slug, forked_at) WHERE origin IS NOT NULL;
CREATE INDEX pages_outdated ON pages (site_id) WHERE reader < 1 AND fingerprint IS NOT NULL AND read_rank IS NOT NULL;

-- The store fills the new index from the stored texts before it opens, and then deletes 'indexed'.
DROP TABLE search;
INSERT INTO counters SELECT 'indexed', 0 WHERE EXISTS (SELECT 1 FROM pages);
INSERT INTO counters SELECT 'outdated', count(*) FROM pages
    WHERE fingerprint IS NOT NULL AND read_rank IS NOT NULL HAVING count(*) > 0;
