-- The columns are explained on the store's entities.

ALTER TABLE farms ADD COLUMN falls INTEGER NOT NULL DEFAULT 0;
ALTER TABLE farms ADD COLUMN fell_at BIGINT;
ALTER TABLE pings ADD COLUMN claimed_at BIGINT;

-- Of the rivers, only a wiki's peers still need a reader in order to be pinged, and only public ones are.
DELETE FROM pings WHERE watched_at IS NOT NULL AND path LIKE '%?%';
UPDATE pings SET watched_at = NULL WHERE path NOT LIKE '%/peers.xml';
