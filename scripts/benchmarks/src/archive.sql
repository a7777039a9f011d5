-- Fills a database that has only sites with @items items, one a minute, and spreads the sites' next
-- checks over an hour. The pages are not marked as listed, so an empty sitemap leaves them alone.
PRAGMA cache_size = -500000;
PRAGMA synchronous = OFF;
BEGIN;
UPDATE sites SET lane = 1, state = 'up', prior_state = 'up', checked_at = @now, answered_at = @now, first_fetched_at = @now,
    flag_fetched_at = @now, interval_ms = 3600000, next_check_at = @now + id * 7919 % 3600 * 1000, response_ms = 5;
INSERT INTO state_changes SELECT id, @now, 'up' FROM sites;

CREATE TEMP TABLE made AS
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < @items)
-- The last fifth of the sites have none of the newest 10,000 items.
SELECT n, n % iif(n > @items - 10000, @sites * 4 / 5, @sites) + 1 AS site,
    'page-' || n AS slug, @now - (@items - n + 1) * 60000 AS at,
    'The clay is wedged, weighed and left to rest under a damp cloth until it can be thrown. Batch ' || n AS text
FROM numbers;

INSERT INTO pages (id, site_id, slug, title, listed, gone, entry_fingerprint, attempts,
    updated_at, item_id, version_id, search_position, family, synopsis)
SELECT n, site, slug, slug, FALSE, FALSE, n, 0, at, n, n, at << 20, n, '' FROM made;

-- All versions have the same JSON, compressed beforehand because SQL cannot do that.
INSERT INTO versions (id, page_id, site_id, completeness, size, length, sources, trail, text, packed)
SELECT n, n, site, 'whole', 0, 0, '', x'', text, x'@packed' FROM made;

INSERT INTO edit_sessions SELECT site, at, n, 0, at, 'edited', NULL, 20, 0 FROM made ORDER BY 1, 2;
UPDATE sites SET changed_at = (SELECT max(at) FROM edit_sessions WHERE site_id = sites.id);

INSERT INTO items (id, guid, site_id, page_id, slug, title, kind, at, found_at, position, hidden, feedable,
    in_feeds, mentioned, opening)
SELECT n, 'http://site-' || site || '.localhost/' || slug || '.html#' || at, site, n, slug, slug, 'edited', at, at,
    at << 20, 0, TRUE, TRUE, '', '<p>' || text || '</p>' FROM made;

INSERT INTO search (rowid, words) SELECT at << 20, 'clay cloth ' || iif(n % 100 = 0, 'kiln', 'wheel') FROM made;
INSERT INTO counters VALUES ('pages', @items), ('items', @items), ('versions', @items);
COMMIT;
