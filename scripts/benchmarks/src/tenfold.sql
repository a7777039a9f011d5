-- Adds nine copies of every wiki, each with its ids and positions shifted. The search index is left
-- to the caller.
PRAGMA cache_size = -500000;
PRAGMA synchronous = OFF;
BEGIN;
CREATE TEMP TABLE shifts AS
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 9)
SELECT n * 100000 AS shift FROM numbers;

CREATE TEMP TABLE more AS SELECT * FROM sites, shifts;
UPDATE more SET id = id + shift, host = 'copy' || shift || '-' || host;
ALTER TABLE more DROP COLUMN shift;
INSERT INTO sites SELECT * FROM more;
DROP TABLE more;

CREATE TEMP TABLE more AS SELECT * FROM shifts, pages;
UPDATE more SET id = id + shift, site_id = site_id + shift, item_id = item_id + shift, version_id = version_id + shift,
    search_position = search_position + shift, family = family / 2 + shift;
ALTER TABLE more DROP COLUMN shift;
INSERT INTO pages SELECT * FROM more;
DROP TABLE more;

CREATE TEMP TABLE more AS SELECT * FROM shifts, items;
UPDATE more SET id = id + shift, guid = guid || shift, site_id = site_id + shift, page_id = page_id + shift, position = position + shift;
ALTER TABLE more DROP COLUMN shift;
INSERT INTO items SELECT * FROM more;
DROP TABLE more;

INSERT INTO versions SELECT id + shift, page_id + shift, site_id + shift, completeness, size, length, replaced_at,
    edition, sources, trail, trace, text, base, packed FROM shifts, versions;
INSERT INTO links SELECT target / 2 + shift, page_id + shift, turn FROM shifts, links ORDER BY 1;
INSERT INTO page_links SELECT page_id + shift, leads_out, sources, targets FROM shifts, page_links;
INSERT INTO edit_sessions SELECT site_id + shift, at, page_id + shift, first_action, began_at, kind, forked_from,
    words_added, words_removed FROM shifts, edit_sessions;
COMMIT;
