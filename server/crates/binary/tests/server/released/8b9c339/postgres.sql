SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.alerts (
    id bigint NOT NULL,
    body text NOT NULL,
    due_at bigint NOT NULL,
    attempts integer NOT NULL,
    error text
);
CREATE TABLE public.blocks (
    pattern text NOT NULL,
    from_settings boolean NOT NULL
);
CREATE TABLE public.casualties (
    incident_id bigint NOT NULL,
    host text NOT NULL
);
CREATE TABLE public.counters (
    name text NOT NULL,
    value bigint NOT NULL
);
CREATE TABLE public.errands (
    id bigint NOT NULL,
    domain text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.farms (
    name text NOT NULL,
    domain text NOT NULL,
    asked_at bigint NOT NULL,
    turn bigint NOT NULL,
    rolls text NOT NULL
);
CREATE TABLE public.figures (
    site_id bigint NOT NULL,
    at bigint NOT NULL,
    software text,
    version text,
    title text,
    open_registrations boolean,
    users bigint,
    active_users bigint,
    posts bigint
);
CREATE TABLE public.flags (
    site_id bigint NOT NULL,
    picture bytea NOT NULL
);
CREATE TABLE public.holds (
    domain text NOT NULL,
    background boolean NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.incidents (
    id bigint NOT NULL,
    kind text NOT NULL,
    started_at bigint NOT NULL,
    ended_at bigint,
    grew_at bigint NOT NULL,
    sites bigint NOT NULL,
    summary text NOT NULL,
    factor text,
    evidence text
);
CREATE TABLE public.items (
    id bigint NOT NULL,
    guid text NOT NULL,
    site_id bigint NOT NULL,
    page_id bigint NOT NULL,
    slug text NOT NULL,
    title text NOT NULL,
    kind text NOT NULL,
    forked_from text,
    at bigint NOT NULL,
    found_at bigint NOT NULL,
    place bigint NOT NULL,
    seq bigint,
    hidden integer NOT NULL,
    feedable boolean NOT NULL,
    in_feeds boolean NOT NULL,
    settle_at bigint,
    picture text,
    mentioned text NOT NULL,
    opening text NOT NULL,
    excerpt text,
    changes text
);
CREATE TABLE public.jobs (
    name text NOT NULL,
    due_at bigint NOT NULL,
    ran_at bigint,
    failed boolean NOT NULL,
    note text
);
CREATE TABLE public.leases (
    site_id bigint NOT NULL,
    domain text NOT NULL,
    owner text NOT NULL,
    background boolean NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.mentions (
    item_id bigint NOT NULL,
    host text NOT NULL
);
CREATE TABLE public.pages (
    id bigint NOT NULL,
    site_id bigint NOT NULL,
    slug text NOT NULL,
    title text NOT NULL,
    listed boolean NOT NULL,
    gone boolean NOT NULL,
    entry_fingerprint bigint NOT NULL,
    entry_date text,
    read_rank bigint,
    read_after bigint,
    is_news boolean NOT NULL,
    attempts integer NOT NULL,
    problem text,
    fingerprint bigint,
    updated_at bigint NOT NULL,
    origin text,
    item_id bigint,
    search_place bigint,
    referenced text NOT NULL,
    synopsis text NOT NULL,
    text text NOT NULL
);
CREATE TABLE public.pings (
    path text NOT NULL,
    digest text,
    watched_at bigint,
    due_at bigint,
    revision bigint NOT NULL,
    attempts integer NOT NULL,
    error text
);
CREATE TABLE public.populations (
    at bigint NOT NULL,
    software text NOT NULL,
    version text NOT NULL,
    instances bigint NOT NULL,
    users bigint NOT NULL
);
CREATE TABLE public.preferences (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.robots (
    origin text NOT NULL,
    rules text NOT NULL,
    read_at bigint NOT NULL
);
CREATE TABLE public.rosters (
    name text NOT NULL,
    is_local boolean NOT NULL,
    title text NOT NULL,
    description text NOT NULL,
    revision bigint NOT NULL,
    deleted_at bigint,
    asked_at bigint NOT NULL,
    tried_at bigint NOT NULL,
    read_at bigint,
    stale boolean NOT NULL,
    error text,
    sources text NOT NULL,
    problems text NOT NULL,
    text text NOT NULL,
    members text NOT NULL
);
CREATE TABLE public.samples (
    step_ms bigint NOT NULL,
    at bigint NOT NULL,
    checks bigint DEFAULT 0 NOT NULL,
    errors bigint DEFAULT 0 NOT NULL,
    response_ms bigint DEFAULT 0 NOT NULL,
    edits bigint DEFAULT 0 NOT NULL,
    delay_ms bigint DEFAULT 0 NOT NULL,
    up bigint,
    down bigint,
    other bigint,
    overdue bigint
);
CREATE TABLE public.seaql_migrations (
    version character varying NOT NULL,
    applied_at bigint NOT NULL
);
CREATE TABLE public.search (
    rowid bigint NOT NULL,
    terms tsvector NOT NULL
);
CREATE TABLE public.sites (
    id bigint NOT NULL,
    host text NOT NULL,
    kind text NOT NULL,
    domain text NOT NULL,
    farm text NOT NULL,
    scheme text NOT NULL,
    candidate boolean NOT NULL,
    found_by text NOT NULL,
    found_via text,
    added_at bigint NOT NULL,
    state text NOT NULL,
    prior_state text NOT NULL,
    state_since bigint NOT NULL,
    active boolean NOT NULL,
    lane integer NOT NULL,
    next_check_at bigint NOT NULL,
    interval_ms bigint NOT NULL,
    reasons text NOT NULL,
    pinned_ms bigint,
    wait_until bigint,
    failures integer NOT NULL,
    troubled_since bigint,
    checked_at bigint,
    answered_at bigint,
    check_error text,
    page_error text,
    fault text,
    address text,
    response_ms bigint,
    recent_checks text NOT NULL,
    incident_id bigint,
    etag text,
    last_modified text,
    first_read_at bigint,
    changed_at bigint,
    rhythm text NOT NULL,
    pages bigint NOT NULL,
    read_rank bigint,
    read_after bigint,
    flag_read_at bigint,
    feeds_from bigint,
    river_seq bigint NOT NULL,
    software text,
    version text,
    title text,
    open_registrations boolean,
    users bigint,
    active_users bigint,
    posts bigint,
    doubt text,
    document_url text,
    alias_of text,
    peers_read_at bigint
);
CREATE TABLE public.spells (
    site_id bigint NOT NULL,
    since bigint NOT NULL,
    state text NOT NULL
);
CREATE TABLE public.tokens (
    digest text NOT NULL,
    is_session boolean NOT NULL,
    expires_at bigint NOT NULL
);
INSERT INTO public.blocks VALUES ('*.spam.localhost', true);
INSERT INTO public.counters VALUES ('sites', 7);
INSERT INTO public.counters VALUES ('pages', 12);
INSERT INTO public.counters VALUES ('items', 12);
INSERT INTO public.counters VALUES ('river', 24);
INSERT INTO public.counters VALUES ('lists', 8);
INSERT INTO public.farms VALUES ('orchard.farm.localhost', 'farm.localhost', 0, 0, '[]');
INSERT INTO public.farms VALUES ('farm.localhost', 'farm.localhost', 0, 0, '[]');
INSERT INTO public.farms VALUES ('kiln.localhost', 'kiln.localhost', 0, 0, '[]');
INSERT INTO public.farms VALUES ('old-kiln.localhost', 'old-kiln.localhost', 0, 0, '[]');
INSERT INTO public.figures VALUES (7, 1798304545478, 'mastodon', '4.3.2', NULL, true, 12, NULL, 340);
INSERT INTO public.flags VALUES (3, '\x89504e470d0a1a0a');
INSERT INTO public.flags VALUES (2, '\x89504e470d0a1a0a');
INSERT INTO public.flags VALUES (4, '\x89504e470d0a1a0a');
INSERT INTO public.flags VALUES (1, '\x89504e470d0a1a0a');
INSERT INTO public.items VALUES (7, 'http://kiln.localhost/glazes.html#1790007000001', 3, 7, 'glazes', 'Glazes', 'created', NULL, 1790007000001, 1798304545451, 1876958380033048583, NULL, 0, true, true, NULL, NULL, '', 'Ash makes a runny glaze.', NULL, '[{"change":"added","text":"Ash makes a runny glaze."}]');
INSERT INTO public.items VALUES (8, 'http://kiln.localhost/grafting.html#1790000000001', 3, 8, 'grafting', 'Grafting', 'forked', 'orchard.farm.localhost', 1790086400000, 1798304545451, 1877041636966400008, NULL, 0, true, true, NULL, NULL, 'orchard.farm.localhost', 'Cut the scion in winter.', NULL, NULL);
INSERT INTO public.items VALUES (2, 'http://www.orchard.farm.localhost/pears.html#1790005000001', 2, 2, 'pears', 'Pears', 'created', NULL, 1790005000001, 1798304545424, 1876956282881048578, NULL, 0, true, true, NULL, NULL, '', 'Pick them hard, and ripen them indoors.', NULL, '[{"change":"added","text":"Pick them hard, and ripen them indoors."}]');
INSERT INTO public.items VALUES (1, 'http://www.orchard.farm.localhost/grafting.html#1790000000001', 2, 1, 'grafting', 'Grafting', 'created', NULL, 1790000000001, 1798304545424, 1876951040001048577, NULL, 0, true, true, NULL, NULL, '', 'Cut the scion in winter.', NULL, '[{"change":"added","text":"Cut the scion in winter."}]');
INSERT INTO public.items VALUES (3, 'http://www.orchard.farm.localhost/ghost.html#1789991000001', 2, 3, 'ghost', 'Ghost', 'edited', NULL, 1789991000001, 1798304545424, 1876941602817048579, 10, 1, true, false, NULL, NULL, '', 'This page was missing for a while.', NULL, NULL);
INSERT INTO public.items VALUES (9, 'http://old-kiln.localhost/glazes.html#1790007000001', 4, 9, 'glazes', 'Glazes', 'created', NULL, 1790007000001, 1798304545456, 1876958380033048585, NULL, 0, true, true, NULL, NULL, '', 'Ash makes a runny glaze.', NULL, '[{"change":"added","text":"Ash makes a runny glaze."}]');
INSERT INTO public.items VALUES (10, 'http://old-kiln.localhost/grafting.html#1790000000001', 4, 10, 'grafting', 'Grafting', 'forked', 'orchard.farm.localhost', 1790086400000, 1798304545456, 1877041636966400010, NULL, 0, true, true, NULL, NULL, 'orchard.farm.localhost', 'Cut the scion in winter.', NULL, NULL);
INSERT INTO public.items VALUES (5, 'http://orchard.farm.localhost/pears.html#1790005000001', 1, 5, 'pears', 'Pears', 'created', NULL, 1790005000001, 1798304545445, 1876956282881048581, NULL, 0, true, true, NULL, NULL, '', 'Pick them hard, and ripen them indoors.', NULL, '[{"change":"added","text":"Pick them hard, and ripen them indoors."}]');
INSERT INTO public.items VALUES (4, 'http://orchard.farm.localhost/grafting.html#1790000000001', 1, 4, 'grafting', 'Grafting', 'created', NULL, 1790000000001, 1798304545445, 1876951040001048580, NULL, 0, true, true, NULL, NULL, '', 'Cut the scion in winter.', NULL, '[{"change":"added","text":"Cut the scion in winter."}]');
INSERT INTO public.items VALUES (6, 'http://orchard.farm.localhost/ghost.html#1789991000001', 1, 6, 'ghost', 'Ghost', 'edited', NULL, 1789991000001, 1798304545445, 1876941602817048582, 18, 1, true, false, NULL, NULL, '', 'This page was missing for a while.', NULL, NULL);
INSERT INTO public.items VALUES (11, 'http://www.orchard.farm.localhost/pears.html#1798304540217', 2, 2, 'pears', 'Pears', 'edited', NULL, 1798304540217, 1798304545849, 1885658987468161024, 21, 0, true, true, NULL, NULL, '', 'Pick them hard, and ripen them indoors.', 'A cold week first helps the late kinds.', '[{"change":"added","text":"A cold week first helps the late kinds."}]');
INSERT INTO public.items VALUES (12, 'http://orchard.farm.localhost/pears.html#1798304540217', 1, 5, 'pears', 'Pears', 'edited', NULL, 1798304540217, 1798304546829, 1885658988495765504, 23, 0, true, true, NULL, NULL, '', 'Pick them hard, and ripen them indoors.', 'A cold week first helps the late kinds.', '[{"change":"added","text":"A cold week first helps the late kinds."}]');
INSERT INTO public.jobs VALUES ('rosters', 1798304605303, 1798304545303, false, NULL);
INSERT INTO public.jobs VALUES ('pulse', 1798304550323, 1798304545323, false, NULL);
INSERT INTO public.jobs VALUES ('census', 1798304575323, 1798304545323, false, NULL);
INSERT INTO public.jobs VALUES ('sweep', 1798308145323, 1798304545323, false, NULL);
INSERT INTO public.jobs VALUES ('self-check', 1798304546953, NULL, false, 'none since the start');
INSERT INTO public.mentions VALUES (8, 'orchard.farm.localhost');
INSERT INTO public.mentions VALUES (10, 'orchard.farm.localhost');
INSERT INTO public.pages VALUES (7, 3, 'glazes', 'Glazes', true, false, 8157460043551355888, '1790007000001', NULL, NULL, false, 0, NULL, -2136231008350549276, 1790007000001, NULL, 7, 1876958380033048583, '', '', 'Ash makes a runny glaze.');
INSERT INTO public.pages VALUES (8, 3, 'grafting', 'Grafting', true, false, 1142295634617607955, '1790000000001', NULL, NULL, false, 0, NULL, -3175492186356310606, 1790086400000, 'orchard.farm.localhost', 8, 1877041636966400008, '', '', 'Cut the scion in winter.');
INSERT INTO public.pages VALUES (1, 2, 'grafting', 'Grafting', true, false, 1142295634617607955, '1790000000001', NULL, NULL, false, 0, NULL, 8091000404327085257, 1790000000001, NULL, 1, 1876951040001048577, '', '', 'Cut the scion in winter.');
INSERT INTO public.pages VALUES (3, 2, 'ghost', 'Ghost', true, true, -520524736436777149, '1789991000001', NULL, NULL, false, 0, 'it is listed but missing (HTTP 404)', NULL, 1789991000001, NULL, 3, NULL, '', '', '');
INSERT INTO public.pages VALUES (9, 4, 'glazes', 'Glazes', true, false, 8157460043551355888, '1790007000001', NULL, NULL, false, 0, NULL, -2136231008350549276, 1790007000001, NULL, 9, 1876958380033048585, '', '', 'Ash makes a runny glaze.');
INSERT INTO public.pages VALUES (10, 4, 'grafting', 'Grafting', true, false, 1142295634617607955, '1790000000001', NULL, NULL, false, 0, NULL, -3175492186356310606, 1790086400000, 'orchard.farm.localhost', 10, 1877041636966400010, '', '', 'Cut the scion in winter.');
INSERT INTO public.pages VALUES (4, 1, 'grafting', 'Grafting', true, false, 1142295634617607955, '1790000000001', NULL, NULL, false, 0, NULL, 8091000404327085257, 1790000000001, NULL, 4, 1876951040001048580, '', '', 'Cut the scion in winter.');
INSERT INTO public.pages VALUES (6, 1, 'ghost', 'Ghost', true, true, -520524736436777149, '1789991000001', NULL, NULL, false, 0, 'it is listed but missing (HTTP 404)', NULL, 1789991000001, NULL, 6, NULL, '', '', '');
INSERT INTO public.pages VALUES (2, 2, 'pears', 'Pears', true, false, 8669397682436001365, '1798304540217', NULL, NULL, false, 0, NULL, 1680527184878348460, 1798304540217, NULL, 11, 1885658987468161024, '', '', 'Pick them hard, and ripen them indoors.
A cold week first helps the late kinds.');
INSERT INTO public.pages VALUES (5, 1, 'pears', 'Pears', true, false, 8669397682436001365, '1798304540217', NULL, NULL, false, 0, NULL, 1680527184878348460, 1798304540217, NULL, 12, 1885658988495765504, '', '', 'Pick them hard, and ripen them indoors.
A cold week first helps the late kinds.');
INSERT INTO public.pings VALUES ('/kiln.localhost/rss.xml', NULL, NULL, NULL, 1, 0, NULL);
INSERT INTO public.pings VALUES ('/old-kiln.localhost/rss.xml', NULL, NULL, NULL, 1, 0, NULL);
INSERT INTO public.pings VALUES ('/www.orchard.farm.localhost/rss.xml', NULL, NULL, NULL, 3, 0, NULL);
INSERT INTO public.pings VALUES ('/orchard.farm.localhost/rss.xml', NULL, NULL, NULL, 3, 0, NULL);
INSERT INTO public.preferences VALUES ('password hash', '"$argon2id$v=19$m=19456,t=2,p=1$ke6QlENnu27ZWq2QMHa7pg$T0F/0xwt9e9901i1DNugMYzv4tVlvFr+ZEfYIegykl4"');
INSERT INTO public.robots VALUES ('http://kiln.localhost', '', 1798304545376);
INSERT INTO public.robots VALUES ('http://diary.localhost', '', 1798304545377);
INSERT INTO public.robots VALUES ('http://old-kiln.localhost', '', 1798304545376);
INSERT INTO public.robots VALUES ('http://town.localhost', '', 1798304545377);
INSERT INTO public.robots VALUES ('http://dead.localhost', '', 1798304545376);
INSERT INTO public.robots VALUES ('http://www.orchard.farm.localhost', '', 1798304545376);
INSERT INTO public.robots VALUES ('http://orchard.farm.localhost', '', 1798304545376);
INSERT INTO public.rosters VALUES ('friends', true, 'Friends', '', 1, NULL, 1798304550095, 0, 1798304550095, false, NULL, '', '', 'Growers
www.orchard.farm.localhost
old-kiln.localhost', '[]');
INSERT INTO public.samples VALUES (60000, 1798304520000, 21, 6, 1103, 2, 1809, 0, 0, 7, 0);
INSERT INTO public.samples VALUES (3600000, 1798304400000, 21, 6, 1103, 2, 1809, 0, 0, 7, 0);
INSERT INTO public.seaql_migrations VALUES ('m0001_first_schema', 1798304544);
INSERT INTO public.seaql_migrations VALUES ('m0002_errands', 1798304544);
INSERT INTO public.search VALUES (1876958380033048583, '''a'' ''ash'' ''glaze'' ''make'' ''runni''');
INSERT INTO public.search VALUES (1877041636966400008, '''cut'' ''graft'' ''in'' ''scion'' ''the'' ''winter''');
INSERT INTO public.search VALUES (1876951040001048577, '''cut'' ''graft'' ''in'' ''scion'' ''the'' ''winter''');
INSERT INTO public.search VALUES (1876958380033048585, '''a'' ''ash'' ''glaze'' ''make'' ''runni''');
INSERT INTO public.search VALUES (1877041636966400010, '''cut'' ''graft'' ''in'' ''scion'' ''the'' ''winter''');
INSERT INTO public.search VALUES (1876951040001048580, '''cut'' ''graft'' ''in'' ''scion'' ''the'' ''winter''');
INSERT INTO public.search VALUES (1885658987468161024, '''a'' ''and'' ''cold'' ''first'' ''hard'' ''help'' ''indoor'' ''kind'' ''late'' ''pear'' ''pick'' ''ripen'' ''the'' ''them'' ''week''');
INSERT INTO public.search VALUES (1885658988495765504, '''a'' ''and'' ''cold'' ''first'' ''hard'' ''help'' ''indoor'' ''kind'' ''late'' ''pear'' ''pick'' ''ripen'' ''the'' ''them'' ''week''');
INSERT INTO public.sites VALUES (6, 'dead.localhost', 'wiki', 'dead.localhost', 'dead.localhost', 'http', false, 'operator', NULL, 1798304544957, 'down', 'new', 1798304547018, false, 1, 1798308028393, 3600000, 'no dated edit is known', NULL, NULL, 3, 1798304545482, 1798304547018, NULL, '/system/sitemap.json answered HTTP 502 Bad Gateway', NULL, 'HTTP 502', NULL, NULL, '1798304547018 3 - /system/sitemap.json answered HTTP 502 Bad Gateway
1798304545838 4 - /system/sitemap.json answered HTTP 502 Bad Gateway
1798304545482 56 - /system/sitemap.json answered HTTP 502 Bad Gateway', NULL, NULL, NULL, NULL, NULL, '', 0, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.sites VALUES (5, 'diary.localhost', 'wiki', 'diary.localhost', 'diary.localhost', 'http', false, 'operator', NULL, 1798304544957, 'private', 'new', 1798304545483, false, 1, 1798307850578, 3600000, 'no dated edit is known
it is private, and is only asked whether that still holds', NULL, NULL, 0, NULL, 1798304547045, NULL, 'the wiki wants a login', NULL, NULL, NULL, NULL, '1798304547045 13 - the wiki wants a login
1798304545842 14 - the wiki wants a login
1798304545483 56 - the wiki wants a login', NULL, NULL, NULL, NULL, NULL, '', 0, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.sites VALUES (3, 'kiln.localhost', 'wiki', 'kiln.localhost', 'kiln.localhost', 'http', false, 'operator', NULL, 1798304544957, 'up', 'new', 1798304545455, false, 1, 1798306363829, 1857875, 'edited 3 months ago
it is often edited at this hour', NULL, NULL, 0, NULL, 1798304547046, 1798304547046, NULL, NULL, NULL, NULL, 10, '1798304547046 10 + unchanged
1798304545839 6 + unchanged
1798304545451 11 + 2 pages listed', NULL, NULL, NULL, 1798304545451, 1790086400000, '000000000000000000000000000000000000000000000000000000001336000009990000000000000000000000000000', 2, NULL, NULL, 1798304545543, NULL, 7, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.sites VALUES (7, 'town.localhost', 'instance', 'town.localhost', 'town.localhost', 'http', false, 'operator', NULL, 1798304545028, 'up', 'new', 1798304545480, false, 2, 1798305446996, 900000, 'its figures are new', NULL, NULL, 0, NULL, 1798304547050, 1798304547050, NULL, NULL, NULL, NULL, 6, '1798304547050 6 + unchanged
1798304545843 3 + unchanged
1798304545478 3 + new figures', NULL, NULL, NULL, 1798304545478, 1798304545478, '', 0, NULL, NULL, NULL, NULL, 0, 'mastodon', '4.3.2', NULL, true, 12, NULL, 340, NULL, 'http://town.localhost/nodeinfo/2.0', NULL, NULL);
INSERT INTO public.sites VALUES (2, 'www.orchard.farm.localhost', 'wiki', 'farm.localhost', 'orchard.farm.localhost', 'http', false, 'operator', NULL, 1798304544957, 'up', 'new', 1798304545442, true, 0, 1798304556074, 10000, 'edited just now', NULL, NULL, 0, NULL, 1798304547020, 1798304547020, NULL, 'page ghost: it is listed but missing (HTTP 404)', NULL, NULL, 2, '1798304547020 2 + unchanged
1798304545849 10 + 1 page changed
1798304545424 5 + 3 pages listed', NULL, NULL, NULL, 1798304545424, 1798304545424, '0000000000000000000000000000000000000000000008d7000000000936099900000a00000000000000000000000000', 3, NULL, NULL, 1798304545573, NULL, 22, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.sites VALUES (1, 'orchard.farm.localhost', 'wiki', 'farm.localhost', 'farm.localhost', 'http', false, 'operator', NULL, 1798304544957, 'up', 'new', 1798304545451, true, 0, 1798304556054, 10000, 'edited just now', NULL, NULL, 0, NULL, 1798304547022, 1798304547022, NULL, 'page ghost: it is listed but missing (HTTP 404)', NULL, NULL, 3, '1798304547022 3 + unchanged
1798304546829 1005 + 1 page changed
1798304545445 16 + 3 pages listed', NULL, NULL, NULL, 1798304545445, 1798304545445, '0000000000000000000000000000000000000000000008d7000000000936099900000a00000000000000000000000000', 3, NULL, NULL, 1798304545628, NULL, 24, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.sites VALUES (4, 'old-kiln.localhost', 'wiki', 'old-kiln.localhost', 'old-kiln.localhost', 'http', false, 'operator', NULL, 1798304544957, 'up', 'new', 1798304545459, false, 1, 1798306268945, 1857875, 'edited 3 months ago
it is often edited at this hour', NULL, NULL, 0, NULL, 1798304547051, 1798304547051, NULL, NULL, NULL, NULL, 3, '1798304547051 3 + unchanged
1798304545848 6 + unchanged
1798304545456 14 + 2 pages listed', NULL, NULL, NULL, 1798304545456, 1790086400000, '000000000000000000000000000000000000000000000000000000001336000009990000000000000000000000000000', 2, NULL, NULL, 1798304545597, NULL, 15, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spells VALUES (2, 1798304545442, 'up');
INSERT INTO public.spells VALUES (1, 1798304545451, 'up');
INSERT INTO public.spells VALUES (3, 1798304545455, 'up');
INSERT INTO public.spells VALUES (4, 1798304545459, 'up');
INSERT INTO public.spells VALUES (7, 1798304545480, 'up');
INSERT INTO public.spells VALUES (5, 1798304545483, 'private');
INSERT INTO public.spells VALUES (6, 1798304547018, 'down');
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (pattern);
ALTER TABLE ONLY public.casualties
    ADD CONSTRAINT casualties_pkey PRIMARY KEY (incident_id, host);
ALTER TABLE ONLY public.counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.errands
    ADD CONSTRAINT errands_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.farms
    ADD CONSTRAINT farms_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.figures
    ADD CONSTRAINT figures_pkey PRIMARY KEY (site_id, at);
ALTER TABLE ONLY public.flags
    ADD CONSTRAINT flags_pkey PRIMARY KEY (site_id);
ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (domain, background);
ALTER TABLE ONLY public.incidents
    ADD CONSTRAINT incidents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_guid_key UNIQUE (guid);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_place_key UNIQUE (place);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (site_id);
ALTER TABLE ONLY public.mentions
    ADD CONSTRAINT mentions_pkey PRIMARY KEY (item_id, host);
ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_site_id_slug_key UNIQUE (site_id, slug);
ALTER TABLE ONLY public.pings
    ADD CONSTRAINT pings_pkey PRIMARY KEY (path);
ALTER TABLE ONLY public.populations
    ADD CONSTRAINT populations_pkey PRIMARY KEY (at, software, version);
ALTER TABLE ONLY public.preferences
    ADD CONSTRAINT preferences_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.robots
    ADD CONSTRAINT robots_pkey PRIMARY KEY (origin);
ALTER TABLE ONLY public.rosters
    ADD CONSTRAINT rosters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.samples
    ADD CONSTRAINT samples_pkey PRIMARY KEY (step_ms, at);
ALTER TABLE ONLY public.seaql_migrations
    ADD CONSTRAINT seaql_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.search
    ADD CONSTRAINT search_pkey PRIMARY KEY (rowid);
ALTER TABLE ONLY public.sites
    ADD CONSTRAINT sites_host_key UNIQUE (host);
ALTER TABLE ONLY public.sites
    ADD CONSTRAINT sites_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.spells
    ADD CONSTRAINT spells_pkey PRIMARY KEY (site_id, since);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (digest);
CREATE INDEX items_forks ON public.items USING btree (forked_from, hidden, place) WHERE (forked_from IS NOT NULL);
CREATE INDEX items_of_kind ON public.items USING btree (kind, hidden, place);
CREATE INDEX items_of_page ON public.items USING btree (page_id);
CREATE INDEX items_of_site ON public.items USING btree (site_id, hidden, place, in_feeds);
CREATE INDEX items_river ON public.items USING btree (hidden, place, in_feeds);
CREATE INDEX items_seq ON public.items USING btree (seq) WHERE (seq IS NOT NULL);
CREATE INDEX items_settling ON public.items USING btree (settle_at) WHERE (settle_at IS NOT NULL);
CREATE INDEX mentions_of_host ON public.mentions USING btree (host, item_id);
CREATE INDEX pages_listing ON public.pages USING btree (site_id, listed, entry_fingerprint, slug);
CREATE INDEX pages_problems ON public.pages USING btree (site_id) WHERE (problem IS NOT NULL);
CREATE INDEX pages_twins ON public.pages USING btree (slug, gone, updated_at);
CREATE INDEX pages_unread ON public.pages USING btree (site_id, read_rank, read_after, attempts) WHERE (read_rank IS NOT NULL);
CREATE INDEX pings_due ON public.pings USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX pings_watched ON public.pings USING btree (watched_at) WHERE (watched_at IS NOT NULL);
CREATE INDEX search_terms ON public.search USING gin (terms);
CREATE INDEX sites_census ON public.sites USING btree (candidate, kind, state, active);
CREATE INDEX sites_document ON public.sites USING btree (document_url) WHERE (document_url IS NOT NULL);
CREATE INDEX sites_domain ON public.sites USING btree (domain);
CREATE INDEX sites_due ON public.sites USING btree (lane, next_check_at, domain);
CREATE INDEX sites_incident ON public.sites USING btree (incident_id) WHERE (incident_id IS NOT NULL);
CREATE INDEX sites_river_seq ON public.sites USING btree (river_seq);
CREATE INDEX sites_unread ON public.sites USING btree (read_rank, read_after, domain, failures) WHERE (read_rank IS NOT NULL);
ALTER TABLE ONLY public.casualties
    ADD CONSTRAINT casualties_incident_id_fkey FOREIGN KEY (incident_id) REFERENCES public.incidents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.figures
    ADD CONSTRAINT figures_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.flags
    ADD CONSTRAINT flags_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.mentions
    ADD CONSTRAINT mentions_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.items(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.spells
    ADD CONSTRAINT spells_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
