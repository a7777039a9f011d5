-- The columns are explained on the store's entities.

ALTER TABLE items ADD COLUMN words_added INTEGER;
ALTER TABLE items ADD COLUMN words_removed INTEGER;

DROP INDEX items_river;
CREATE INDEX items_river ON items (hidden, place, in_feeds, site_id, at);
CREATE INDEX items_of_slug ON items (slug, hidden, place);
CREATE INDEX pages_of_origin ON pages (origin) WHERE origin IS NOT NULL;

CREATE TABLE digests (
    feed TEXT NOT NULL,
    began_at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (feed, began_at)
);

-- The store measures the stored changes before it opens, and then deletes 'measured'.
INSERT INTO counters SELECT 'measured', 0 WHERE EXISTS (SELECT 1 FROM items);
