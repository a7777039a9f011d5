-- The columns are explained on the store's entities.

ALTER TABLE sites ADD COLUMN gave_way BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE sites ADD COLUMN throttled_at BIGINT;
ALTER TABLE sites ADD COLUMN awaited_until BIGINT;
-- Failing wikis, and those never checked, have lanes of their own.
UPDATE sites SET lane = 4 WHERE kind = 'wiki' AND NOT candidate AND failures > 0;
UPDATE sites SET lane = 5 WHERE kind = 'wiki' AND NOT candidate AND failures = 0 AND checked_at IS NULL;
DROP INDEX sites_due;
CREATE INDEX sites_due ON sites (lane, next_check_at, domain, checked_at);
CREATE INDEX sites_awaited ON sites (awaited_until) WHERE awaited_until IS NOT NULL;
CREATE INDEX sites_aliases ON sites (alias_of) WHERE alias_of IS NOT NULL;
CREATE INDEX sites_named_by ON sites (found_via) WHERE found_via IS NOT NULL;
-- Only a whole sitemap can show that www.X is X.
UPDATE sites SET etag = NULL, last_modified = NULL,
    next_check_at = CASE WHEN state = 'up' THEN coalesce(wait_until, checked_at, next_check_at) ELSE next_check_at END
    WHERE kind = 'wiki' AND host LIKE 'www.%' AND substr(host, 5) IN (SELECT host FROM sites);

ALTER TABLE pages ADD COLUMN kept_its_date BOOLEAN NOT NULL DEFAULT FALSE;
-- Pages that could not be read were given up until their next edit.
UPDATE pages SET read_rank = updated_at, read_after = 0, attempts = 3
    WHERE listed AND problem IS NOT NULL AND read_rank IS NULL;
UPDATE sites SET read_rank = 0, read_after = 0
    WHERE read_rank IS NULL AND id IN (SELECT site_id FROM pages WHERE read_rank IS NOT NULL);

ALTER TABLE items ADD COLUMN same_as BIGINT;
CREATE INDEX items_same ON items (same_as) WHERE same_as IS NOT NULL;

ALTER TABLE jobs ADD COLUMN tally BIGINT NOT NULL DEFAULT 0;
DELETE FROM jobs WHERE name = 'directory';

CREATE TABLE troubles (kind TEXT PRIMARY KEY, message TEXT NOT NULL, noted_at BIGINT NOT NULL, expires_at BIGINT NOT NULL);
