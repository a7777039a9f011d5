-- The columns are explained on the store's entities.

ALTER TABLE sites ADD COLUMN pinged_at BIGINT;
ALTER TABLE sites ADD COLUMN pinged_slugs TEXT;
ALTER TABLE sites ADD COLUMN false_pings INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sites ADD COLUMN ping_proved_at BIGINT;

-- A habit begins as the weeks with an item, in the two years up to the wiki's last edit.
ALTER TABLE sites DROP COLUMN rhythm;
ALTER TABLE sites ADD COLUMN active_ms BIGINT NOT NULL DEFAULT 0;
UPDATE sites SET active_ms = 604800000 * (
    SELECT count(DISTINCT at / 604800000) FROM items WHERE site_id = sites.id AND at > sites.changed_at - 63072000000
) WHERE kind = 'wiki' AND changed_at IS NOT NULL;
