-- Tables and columns take the names that the code and the glossary use.

ALTER TABLE spells RENAME TO state_changes;
ALTER TABLE errands RENAME TO reservations;
ALTER TABLE happenings RENAME TO site_events;
ALTER TABLE pings RENAME TO hub_notifications;
ALTER TABLE casualties RENAME TO affected_sites;
ALTER TABLE farms RENAME TO peer_groups;
ALTER TABLE marks RENAME TO family_fingerprints;

ALTER TABLE family_fingerprints RENAME COLUMN mark TO family_fingerprint;
ALTER TABLE items RENAME COLUMN place TO position;
ALTER TABLE pages RENAME COLUMN search_place TO search_position;
ALTER TABLE pages RENAME COLUMN read_rank TO fetch_rank;
ALTER TABLE pages RENAME COLUMN read_after TO fetch_after;
ALTER TABLE sites RENAME COLUMN farm TO peer_group;
ALTER TABLE sites RENAME COLUMN read_rank TO fetch_rank;
ALTER TABLE sites RENAME COLUMN read_after TO fetch_after;
ALTER TABLE sites RENAME COLUMN first_read_at TO first_fetched_at;
ALTER TABLE sites RENAME COLUMN flag_read_at TO flag_fetched_at;
ALTER TABLE sites RENAME COLUMN peers_read_at TO peers_fetched_at;
