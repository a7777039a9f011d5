-- The columns are explained on the store's entities.

ALTER TABLE rosters ADD COLUMN member_names TEXT NOT NULL DEFAULT '{}';
ALTER TABLE rosters ADD COLUMN are_names_public BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE rosters ADD COLUMN former_categories TEXT NOT NULL DEFAULT '[]';
ALTER TABLE sites ADD COLUMN watched_until BIGINT;
CREATE INDEX sites_watched ON sites (watched_until) WHERE watched_until IS NOT NULL;
