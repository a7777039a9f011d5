-- The columns are explained on the store's entities.

CREATE TABLE farm_samples (
    domain TEXT NOT NULL,
    at BIGINT NOT NULL,
    up BIGINT NOT NULL,
    down BIGINT NOT NULL,
    overdue BIGINT NOT NULL,
    response_ms BIGINT,
    checks_an_hour BIGINT NOT NULL,
    PRIMARY KEY (domain, at)
);

CREATE TABLE happenings (
    site_id BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    at BIGINT NOT NULL,
    what TEXT NOT NULL,
    detail TEXT,
    PRIMARY KEY (site_id, at, what)
);
CREATE INDEX happenings_latest ON happenings (at, site_id);
CREATE INDEX happenings_of_a_kind ON happenings (what, at, site_id);
INSERT INTO happenings (site_id, at, what)
    SELECT site_id, since, CASE WHEN state <> 'up' THEN 'down' WHEN since = first_up THEN 'appeared' ELSE 'back' END
    FROM (
        SELECT site_id, since, state, lag(state) OVER (PARTITION BY site_id ORDER BY since) AS former,
            min(CASE WHEN state = 'up' THEN since END) OVER (PARTITION BY site_id) AS first_up
        FROM spells
    ) AS changes
    WHERE since = first_up OR state = 'up' AND former IN ('down', 'unresolvable')
        OR former = 'up' AND state IN ('down', 'unresolvable');

-- The store fills it before it opens, since SQLite knows the case of ASCII alone.
ALTER TABLE sites ADD COLUMN folded_title TEXT;
INSERT INTO counters SELECT 'folded', 0 WHERE EXISTS (SELECT 1 FROM sites WHERE title IS NOT NULL);
