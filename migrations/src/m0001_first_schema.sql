-- Times are milliseconds since 1970. The columns are explained on the store's entities.

CREATE TABLE counters (name TEXT PRIMARY KEY, value BIGINT NOT NULL);

CREATE TABLE sites (
    id BIGINT PRIMARY KEY,
    host TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    domain TEXT NOT NULL,
    farm TEXT NOT NULL,
    scheme TEXT NOT NULL,
    candidate BOOLEAN NOT NULL,
    found_by TEXT NOT NULL,
    found_via TEXT,
    added_at BIGINT NOT NULL,
    state TEXT NOT NULL,
    prior_state TEXT NOT NULL,
    state_since BIGINT NOT NULL,
    active BOOLEAN NOT NULL,
    lane INTEGER NOT NULL,
    next_check_at BIGINT NOT NULL,
    interval_ms BIGINT NOT NULL,
    reasons TEXT NOT NULL,
    pinned_ms BIGINT,
    wait_until BIGINT,
    failures INTEGER NOT NULL,
    troubled_since BIGINT,
    checked_at BIGINT,
    answered_at BIGINT,
    check_error TEXT,
    page_error TEXT,
    fault TEXT,
    address TEXT,
    response_ms BIGINT,
    recent_checks TEXT NOT NULL,
    incident_id BIGINT,
    etag TEXT,
    last_modified TEXT,
    first_read_at BIGINT,
    changed_at BIGINT,
    rhythm TEXT NOT NULL,
    pages BIGINT NOT NULL,
    read_rank BIGINT,
    read_after BIGINT,
    flag_read_at BIGINT,
    feeds_from BIGINT,
    river_seq BIGINT NOT NULL,
    software TEXT,
    version TEXT,
    title TEXT,
    open_registrations BOOLEAN,
    users BIGINT,
    active_users BIGINT,
    posts BIGINT,
    doubt TEXT,
    document_url TEXT,
    alias_of TEXT,
    peers_read_at BIGINT
);
CREATE INDEX sites_due ON sites (lane, next_check_at, domain);
CREATE INDEX sites_unread ON sites (read_rank, read_after, domain, failures) WHERE read_rank IS NOT NULL;
CREATE INDEX sites_census ON sites (candidate, kind, state, active);
CREATE INDEX sites_domain ON sites (domain);
CREATE INDEX sites_river_seq ON sites (river_seq);
CREATE INDEX sites_incident ON sites (incident_id) WHERE incident_id IS NOT NULL;
CREATE INDEX sites_document ON sites (document_url) WHERE document_url IS NOT NULL;

CREATE TABLE leases (
    site_id BIGINT PRIMARY KEY REFERENCES sites ON DELETE CASCADE,
    domain TEXT NOT NULL,
    owner TEXT NOT NULL,
    background BOOLEAN NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE holds (
    domain TEXT NOT NULL,
    background BOOLEAN NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (domain, background)
);

CREATE TABLE spells (
    site_id BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    since BIGINT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (site_id, since)
);

CREATE TABLE flags (site_id BIGINT PRIMARY KEY REFERENCES sites ON DELETE CASCADE, picture BYTEA NOT NULL);

CREATE TABLE robots (origin TEXT PRIMARY KEY, rules TEXT NOT NULL, read_at BIGINT NOT NULL);

CREATE TABLE pages (
    id BIGINT PRIMARY KEY,
    site_id BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    slug TEXT NOT NULL,
    title TEXT NOT NULL,
    listed BOOLEAN NOT NULL,
    gone BOOLEAN NOT NULL,
    entry_fingerprint BIGINT NOT NULL,
    entry_date TEXT,
    read_rank BIGINT,
    read_after BIGINT,
    is_news BOOLEAN NOT NULL,
    attempts INTEGER NOT NULL,
    problem TEXT,
    fingerprint BIGINT,
    updated_at BIGINT NOT NULL,
    origin TEXT,
    item_id BIGINT,
    search_place BIGINT,
    referenced TEXT NOT NULL,
    synopsis TEXT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (site_id, slug)
);
CREATE INDEX pages_listing ON pages (site_id, listed, entry_fingerprint, slug);
CREATE INDEX pages_unread ON pages (site_id, read_rank, read_after, attempts) WHERE read_rank IS NOT NULL;
CREATE INDEX pages_problems ON pages (site_id) WHERE problem IS NOT NULL;
CREATE INDEX pages_twins ON pages (slug, gone, updated_at);

CREATE TABLE items (
    id BIGINT PRIMARY KEY,
    guid TEXT NOT NULL UNIQUE,
    site_id BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    page_id BIGINT NOT NULL REFERENCES pages ON DELETE CASCADE,
    slug TEXT NOT NULL,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,
    forked_from TEXT,
    at BIGINT NOT NULL,
    found_at BIGINT NOT NULL,
    place BIGINT NOT NULL UNIQUE,
    seq BIGINT,
    hidden INTEGER NOT NULL,
    feedable BOOLEAN NOT NULL,
    in_feeds BOOLEAN NOT NULL,
    settle_at BIGINT,
    picture TEXT,
    mentioned TEXT NOT NULL,
    opening TEXT NOT NULL,
    excerpt TEXT,
    changes TEXT
);
CREATE INDEX items_river ON items (hidden, place, in_feeds);
CREATE INDEX items_of_site ON items (site_id, hidden, place, in_feeds);
CREATE INDEX items_of_kind ON items (kind, hidden, place);
CREATE INDEX items_forks ON items (forked_from, hidden, place) WHERE forked_from IS NOT NULL;
CREATE INDEX items_of_page ON items (page_id);
CREATE INDEX items_seq ON items (seq) WHERE seq IS NOT NULL;
CREATE INDEX items_settling ON items (settle_at) WHERE settle_at IS NOT NULL;

CREATE TABLE mentions (
    item_id BIGINT NOT NULL REFERENCES items ON DELETE CASCADE,
    host TEXT NOT NULL,
    PRIMARY KEY (item_id, host)
);
CREATE INDEX mentions_of_host ON mentions (host, item_id);

CREATE TABLE rosters (
    name TEXT PRIMARY KEY,
    is_local BOOLEAN NOT NULL,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    revision BIGINT NOT NULL,
    deleted_at BIGINT,
    asked_at BIGINT NOT NULL,
    tried_at BIGINT NOT NULL,
    read_at BIGINT,
    stale BOOLEAN NOT NULL,
    error TEXT,
    sources TEXT NOT NULL,
    problems TEXT NOT NULL,
    text TEXT NOT NULL,
    members TEXT NOT NULL
);

CREATE TABLE farms (
    name TEXT PRIMARY KEY,
    domain TEXT NOT NULL,
    asked_at BIGINT NOT NULL,
    turn BIGINT NOT NULL,
    rolls TEXT NOT NULL
);

CREATE TABLE blocks (pattern TEXT PRIMARY KEY, from_settings BOOLEAN NOT NULL);

CREATE TABLE pings (
    path TEXT PRIMARY KEY,
    digest TEXT,
    watched_at BIGINT,
    due_at BIGINT,
    revision BIGINT NOT NULL,
    attempts INTEGER NOT NULL,
    error TEXT
);
CREATE INDEX pings_due ON pings (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX pings_watched ON pings (watched_at) WHERE watched_at IS NOT NULL;

CREATE TABLE alerts (id BIGINT PRIMARY KEY, body TEXT NOT NULL, due_at BIGINT NOT NULL, attempts INTEGER NOT NULL, error TEXT);

CREATE TABLE incidents (
    id BIGINT PRIMARY KEY,
    kind TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at BIGINT,
    grew_at BIGINT NOT NULL,
    sites BIGINT NOT NULL,
    summary TEXT NOT NULL,
    factor TEXT,
    evidence TEXT
);

CREATE TABLE casualties (
    incident_id BIGINT NOT NULL REFERENCES incidents ON DELETE CASCADE,
    host TEXT NOT NULL,
    PRIMARY KEY (incident_id, host)
);

CREATE TABLE samples (
    step_ms BIGINT NOT NULL,
    at BIGINT NOT NULL,
    checks BIGINT NOT NULL DEFAULT 0,
    errors BIGINT NOT NULL DEFAULT 0,
    response_ms BIGINT NOT NULL DEFAULT 0,
    edits BIGINT NOT NULL DEFAULT 0,
    delay_ms BIGINT NOT NULL DEFAULT 0,
    up BIGINT,
    down BIGINT,
    other BIGINT,
    overdue BIGINT,
    PRIMARY KEY (step_ms, at)
);

CREATE TABLE figures (
    site_id BIGINT NOT NULL REFERENCES sites ON DELETE CASCADE,
    at BIGINT NOT NULL,
    software TEXT,
    version TEXT,
    title TEXT,
    open_registrations BOOLEAN,
    users BIGINT,
    active_users BIGINT,
    posts BIGINT,
    PRIMARY KEY (site_id, at)
);

CREATE TABLE populations (
    at BIGINT NOT NULL,
    software TEXT NOT NULL,
    version TEXT NOT NULL,
    instances BIGINT NOT NULL,
    users BIGINT NOT NULL,
    PRIMARY KEY (at, software, version)
);

CREATE TABLE jobs (name TEXT PRIMARY KEY, due_at BIGINT NOT NULL, ran_at BIGINT, failed BOOLEAN NOT NULL, note TEXT);

CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE tokens (digest TEXT PRIMARY KEY, is_session BOOLEAN NOT NULL, expires_at BIGINT NOT NULL);
