-- The columns are explained on the store's entities.

CREATE TABLE page_links (
    page_id BIGINT PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    leads_out BOOLEAN NOT NULL,
    sources TEXT NOT NULL,
    targets TEXT NOT NULL
);
CREATE INDEX page_links_leading_out ON page_links (page_id) WHERE leads_out;

DROP INDEX pages_found;
CREATE INDEX pages_found ON pages (search_position, family, site_id, title, origin) WHERE search_position IS NOT NULL;
CREATE INDEX pages_of_slug ON pages (slug);

-- The search terms have changed too, so every page is indexed again.
DELETE FROM counters WHERE name = 'indexed';
INSERT INTO counters SELECT 'indexed', 0 WHERE EXISTS (SELECT 1 FROM pages);
