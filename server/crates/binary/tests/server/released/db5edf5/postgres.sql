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
CREATE TABLE public.concerns (
    host text NOT NULL,
    item_id bigint NOT NULL,
    why text NOT NULL
);
CREATE TABLE public.counters (
    name text NOT NULL,
    value bigint NOT NULL
);
CREATE TABLE public.digests (
    feed text NOT NULL,
    began_at bigint NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.errands (
    id bigint NOT NULL,
    domain text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.farm_samples (
    domain text NOT NULL,
    at bigint NOT NULL,
    up bigint NOT NULL,
    down bigint NOT NULL,
    overdue bigint NOT NULL,
    response_ms bigint,
    checks_an_hour bigint NOT NULL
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
CREATE TABLE public.happenings (
    site_id bigint NOT NULL,
    at bigint NOT NULL,
    what text NOT NULL,
    detail text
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
    changes text,
    same_as bigint,
    untouched bigint,
    words_added integer,
    words_removed integer
);
CREATE TABLE public.jobs (
    name text NOT NULL,
    due_at bigint NOT NULL,
    ran_at bigint,
    failed boolean NOT NULL,
    note text,
    tally bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.leases (
    site_id bigint NOT NULL,
    domain text NOT NULL,
    owner text NOT NULL,
    background boolean NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.links (
    target bigint NOT NULL,
    page_id bigint NOT NULL,
    turn integer NOT NULL
);
CREATE TABLE public.marks (
    mark bigint NOT NULL,
    page_id bigint NOT NULL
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
    text text NOT NULL,
    kept_its_date boolean DEFAULT false NOT NULL,
    reader integer DEFAULT 0 NOT NULL,
    family bigint,
    forked_at bigint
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
CREATE TABLE public.roster_versions (
    roster text NOT NULL,
    revision bigint NOT NULL,
    saved_at bigint NOT NULL,
    by_operator boolean NOT NULL,
    title text NOT NULL,
    text text NOT NULL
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
    members text NOT NULL,
    is_visitors boolean DEFAULT false NOT NULL,
    is_listed boolean DEFAULT true NOT NULL,
    key_hash text,
    deleted_by_operator boolean DEFAULT false NOT NULL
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
    terms tsvector NOT NULL,
    words text NOT NULL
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
    peers_read_at bigint,
    gave_way boolean DEFAULT false NOT NULL,
    throttled_at bigint,
    awaited_until bigint,
    refused_address text,
    pinged_at bigint,
    pinged_slugs text,
    false_pings integer DEFAULT 0 NOT NULL,
    ping_proved_at bigint,
    active_ms bigint DEFAULT 0 NOT NULL,
    folded_title text
);
CREATE TABLE public.spells (
    site_id bigint NOT NULL,
    since bigint NOT NULL,
    state text NOT NULL
);
CREATE TABLE public.stories (
    page_id bigint NOT NULL,
    edition bigint NOT NULL,
    sources text NOT NULL,
    trail bytea NOT NULL,
    packed bytea NOT NULL
);
CREATE TABLE public.tokens (
    digest text NOT NULL,
    is_session boolean NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.troubles (
    kind text NOT NULL,
    message text NOT NULL,
    noted_at bigint NOT NULL,
    expires_at bigint NOT NULL
);
INSERT INTO public.blocks VALUES ('*.spam.localhost', true);
INSERT INTO public.concerns VALUES ('kiln.localhost', 4, 'roster');
INSERT INTO public.concerns VALUES ('kiln.localhost', 7, 'link');
INSERT INTO public.counters VALUES ('sites', 4);
INSERT INTO public.counters VALUES ('errands', 1);
INSERT INTO public.counters VALUES ('pages', 8);
INSERT INTO public.counters VALUES ('items', 8);
INSERT INTO public.counters VALUES ('river', 21);
INSERT INTO public.counters VALUES ('lists', 6);
INSERT INTO public.farm_samples VALUES ('diary.localhost', 1798768920000, 0, 0, 0, NULL, 0);
INSERT INTO public.farm_samples VALUES ('farm.localhost', 1798768920000, 0, 0, 0, NULL, 0);
INSERT INTO public.farm_samples VALUES ('kiln.localhost', 1798768920000, 0, 0, 0, NULL, 0);
INSERT INTO public.farm_samples VALUES ('lapsed.localhost', 1798768920000, 0, 0, 0, NULL, 0);
INSERT INTO public.farms VALUES ('diary.localhost', 'diary.localhost', 0, 0, '[]');
INSERT INTO public.farms VALUES ('farm.localhost', 'farm.localhost', 0, 0, '[]');
INSERT INTO public.farms VALUES ('kiln.localhost', 'kiln.localhost', 0, 0, '[]');
INSERT INTO public.farms VALUES ('lapsed.localhost', 'lapsed.localhost', 0, 0, '[]');
INSERT INTO public.flags VALUES (4, '\x89504e470d0a1a0a0000000d4948445200000002000000020802000000fdd49a7300000019494441547801010e00f1ff0000005a14005a0000145a14145a0a0e01b95fb4af970000000049454e44ae426082');
INSERT INTO public.flags VALUES (1, '\x89504e470d0a1a0a0000000d4948445200000002000000020802000000fdd49a7300000019494441547801010e00f1ff0000005a14005a0000145a14145a0a0e01b95fb4af970000000049454e44ae426082');
INSERT INTO public.flags VALUES (3, '\x89504e470d0a1a0a0000000d4948445200000002000000020802000000fdd49a7300000019494441547801010e00f1ff0000005a14005a0000145a14145a0a0e01b95fb4af970000000049454e44ae426082');
INSERT INTO public.flags VALUES (2, '\x89504e470d0a1a0a0000000d4948445200000002000000020802000000fdd49a7300000019494441547801010e00f1ff0000005a14005a0000145a14145a0a0e01b95fb4af970000000049454e44ae426082');
INSERT INTO public.happenings VALUES (4, 1798768952369, 'appeared', NULL);
INSERT INTO public.happenings VALUES (1, 1798768952375, 'appeared', NULL);
INSERT INTO public.happenings VALUES (2, 1798768952399, 'appeared', NULL);
INSERT INTO public.happenings VALUES (3, 1798768952408, 'appeared', NULL);
INSERT INTO public.happenings VALUES (3, 1798768957280, 'down', '/system/sitemap.json answered HTTP 502 Bad Gateway');
INSERT INTO public.items VALUES (3, 'http://orchard.farm.localhost/pears.html#1790005000002', 1, 3, 'pears', 'Pears', 'created', NULL, 1790005000002, 1798768952372, 1876956282882097155, NULL, 0, true, true, NULL, 'p', '', '<p>Pick them hard, and ripen them indoors. See <a href="http://orchard.farm.localhost/view/welcome-visitors/view/pears/view/grafting">Grafting</a>.</p><div>A pear.</div>', NULL, '[{"change":"added","text":"Pick them hard, and ripen them indoors. See [[Grafting]]."},{"change":"added","text":"(image) A pear."}]', NULL, NULL, 12, 0);
INSERT INTO public.items VALUES (2, 'http://orchard.farm.localhost/grafting.html#1790000000001', 1, 2, 'grafting', 'Grafting', 'created', NULL, 1790000000001, 1798768952372, 1876951040001048578, NULL, 0, true, true, NULL, NULL, '', 'Cut the scion in winter.', NULL, '[{"change":"added","text":"Cut the scion in winter."}]', NULL, NULL, 5, 0);
INSERT INTO public.items VALUES (7, 'http://lapsed.localhost/sails.html#1790172800000', 3, 7, 'sails', 'Sails', 'edited', NULL, 1790172800000, 1798768952405, 1877132233932800007, NULL, 0, true, true, NULL, NULL, 'kiln.localhost', '<p>Mend in winter.</p><p>Reef early, and shake out late.</p><p><a href="http://kiln.localhost/view/glazes" rel="nofollow">Glazes</a> – For the mugs.</p>', '<div class="context"><p>Mend in winter.</p></div><p>Reef early, and shake out late.</p>', '[{"change":"changed","before":"Reef early.","after":"Reef early, and shake out late."}]', NULL, NULL, 4, 0);
INSERT INTO public.items VALUES (5, 'http://kiln.localhost/grafting.html#1790172800000', 2, 5, 'grafting', 'Grafting', 'edited', NULL, 1790172800000, 1798768952388, 1877132233932800005, NULL, 0, true, true, NULL, NULL, '', '<p>Cut the scion in winter.</p><p>Seal the cut with wax.</p>', '<div class="context"><p>Cut the scion in winter.</p></div><p>Seal the cut with wax.</p>', '[{"change":"added","text":"Seal the cut with wax."}]', NULL, NULL, 5, 0);
INSERT INTO public.items VALUES (6, 'http://kiln.localhost/glazes.html#undated', 2, 6, 'glazes', 'Glazes', 'edited', NULL, 0, 1798768952388, 6, NULL, 0, true, true, NULL, NULL, '', 'Ash makes a green glaze.', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.items VALUES (1, 'http://diary.localhost/monday.html#1790000000001', 4, 1, 'monday', 'Monday', 'created', NULL, 1790000000001, 1798768952355, 1876951040001048577, 16, 2, true, true, NULL, NULL, '', 'A private thought.', NULL, '[{"change":"added","text":"A private thought."}]', NULL, NULL, 3, 0);
INSERT INTO public.items VALUES (4, 'http://orchard.farm.localhost/regret.html#1790086400002', 1, 4, 'regret', 'Regret', 'created', NULL, 1790086400002, 1798768952372, 1877041636968497156, 18, 1, true, true, NULL, NULL, '', 'Unwise words.', NULL, '[{"change":"added","text":"Unwise words."},{"change":"added","text":"(roster) Unwise friends\nkiln.localhost"}]', NULL, NULL, 7, 0);
INSERT INTO public.items VALUES (8, 'http://orchard.farm.localhost/pears.html#1798760000000', 1, 3, 'pears', 'Pears', 'edited', NULL, 1798760000000, 1798768956884, 1886145957733597184, 20, 0, true, true, NULL, NULL, '', '<p>Pick them hard, and ripen them indoors. See <a href="http://orchard.farm.localhost/view/welcome-visitors/view/pears/view/grafting">Grafting</a>.</p><div>A pear.</div><p>A cold week first helps the late kinds.</p>', '<div class="context"><p>Pick them hard, and ripen them indoors. See <a href="http://orchard.farm.localhost/view/welcome-visitors/view/pears/view/grafting">Grafting</a>.</p></div><p>A cold week first helps the late kinds.</p>', '[{"change":"added","text":"A cold week first helps the late kinds."}]', NULL, NULL, 8, 0);
INSERT INTO public.jobs VALUES ('rosters', 1798769012256, 1798768952256, false, NULL, 0);
INSERT INTO public.jobs VALUES ('census', 1798768982263, 1798768952263, false, NULL, 0);
INSERT INTO public.jobs VALUES ('sweep', 1798772552263, 1798768952263, false, NULL, 0);
INSERT INTO public.jobs VALUES ('pulse', 1798768962410, 1798768957410, false, NULL, 0);
INSERT INTO public.jobs VALUES ('self-check', 1798768957410, NULL, false, 'none since the start', 0);
INSERT INTO public.links VALUES (4769914847304572458, 7, 0);
INSERT INTO public.links VALUES (3364542808644338693, 3, 0);
INSERT INTO public.marks VALUES (-3251704056947790334, 1);
INSERT INTO public.marks VALUES (-723011945549835493, 1);
INSERT INTO public.marks VALUES (2402115391359411188, 4);
INSERT INTO public.marks VALUES (8414286082792748576, 4);
INSERT INTO public.marks VALUES (8415411982699847415, 4);
INSERT INTO public.marks VALUES (-2268103195392797728, 2);
INSERT INTO public.marks VALUES (6408737413652665653, 2);
INSERT INTO public.marks VALUES (-6501742405104590493, 7);
INSERT INTO public.marks VALUES (1607451313253590235, 7);
INSERT INTO public.marks VALUES (1609703113067787913, 7);
INSERT INTO public.marks VALUES (1612517862835440398, 7);
INSERT INTO public.marks VALUES (-2268103195392797728, 5);
INSERT INTO public.marks VALUES (-2266977295485698889, 5);
INSERT INTO public.marks VALUES (6408737413652665653, 5);
INSERT INTO public.marks VALUES (6737073347080660542, 5);
INSERT INTO public.marks VALUES (-2238239137067491102, 6);
INSERT INTO public.marks VALUES (357084821048877348, 6);
INSERT INTO public.marks VALUES (-8692372398679094866, 3);
INSERT INTO public.marks VALUES (4885332905322577529, 3);
INSERT INTO public.marks VALUES (4888147655090230014, 3);
INSERT INTO public.marks VALUES (4947820350164765456, 3);
INSERT INTO public.mentions VALUES (7, 'kiln.localhost');
INSERT INTO public.pages VALUES (1, 4, 'monday', 'Monday', true, false, -4784673932550038989, '1790000000001', NULL, NULL, false, 0, NULL, -6941096398887753915, 1790000000001, NULL, 1, 1876951040001048577, '', '', 'A private thought.', false, 1, 7513045926735449337, NULL);
INSERT INTO public.pages VALUES (2, 1, 'grafting', 'Grafting', true, false, 1142295634617607955, '1790000000001', NULL, NULL, false, 0, NULL, 8091000404327085257, 1790000000001, NULL, 2, 1876951040001048578, '', '', 'Cut the scion in winter.', false, 1, 1431845060883567029, NULL);
INSERT INTO public.pages VALUES (7, 3, 'sails', 'Sails', true, false, -8431754710472700689, '1790172800000', NULL, NULL, false, 0, NULL, 3645512432110761608, 1790172800000, NULL, 7, 1877132233932800007, 'kiln.localhost', '', 'Mend in winter.
Reef early, and shake out late.
Glazes – For the mugs.', false, 1, 8399745082057536611, NULL);
INSERT INTO public.pages VALUES (5, 2, 'grafting', 'Grafting', true, false, 790564000049338182, '1790172800000', NULL, NULL, false, 0, NULL, 5926405829298188134, 1790172800000, 'orchard.farm.localhost', 5, 1877132233932800005, '', '', 'Cut the scion in winter.
Seal the cut with wax.', false, 1, 1431845060883567029, 1790086400000);
INSERT INTO public.pages VALUES (6, 2, 'glazes', 'Glazes', true, false, -8654075969905123142, NULL, NULL, NULL, false, 0, NULL, -8978383325412291860, 0, NULL, 6, 6, '', '', 'Ash makes a green glaze.', false, 1, 7233286373036150136, NULL);
INSERT INTO public.pages VALUES (4, 1, 'regret', 'Regret', false, true, 3420313479608838148, '1790086400002', NULL, NULL, false, 0, NULL, -3052220507900907698, 1790086400002, NULL, 4, 1877041636968497156, '', '', 'Unwise words.
Unwise friends kiln.localhost', false, 1, 7163820887703290512, NULL);
INSERT INTO public.pages VALUES (3, 1, 'pears', 'Pears', true, false, 7306887500248239071, '1798760000000', NULL, NULL, false, 0, NULL, 236616933815177410, 1798760000000, NULL, 8, 1886145957733597184, '', '', 'Pick them hard, and ripen them indoors. See Grafting.
A pear.
A cold week first helps the late kinds.', false, 1, 8188467466681810715, NULL);
INSERT INTO public.pings VALUES ('/lapsed.localhost/rss.xml', NULL, NULL, NULL, 1, 0, NULL);
INSERT INTO public.pings VALUES ('/kiln.localhost/rss.xml', NULL, NULL, NULL, 1, 0, NULL);
INSERT INTO public.pings VALUES ('/diary.localhost/rss.xml', NULL, NULL, NULL, 2, 0, NULL);
INSERT INTO public.pings VALUES ('/orchard.farm.localhost/rss.xml', NULL, NULL, NULL, 3, 0, NULL);
INSERT INTO public.preferences VALUES ('password hash', '"$argon2id$v=19$m=19456,t=2,p=1$UQJH+/dxGyTx1EsSmyzp6Q$YFCsosjZMjjvZ5Pkw3K57KwI7i/J/BGud37awexp950"');
INSERT INTO public.robots VALUES ('http://diary.localhost', '', 1798768952334);
INSERT INTO public.robots VALUES ('http://kiln.localhost', '', 1798768952336);
INSERT INTO public.robots VALUES ('http://lapsed.localhost', '', 1798768952334);
INSERT INTO public.robots VALUES ('http://orchard.farm.localhost', '', 1798768952335);
INSERT INTO public.rosters VALUES ('ROSTER orchard.farm.localhost/regret', false, 'Regret', 'Unwise words.', 0, NULL, 1798768956625, 1798768956625, 1798768956625, false, NULL, ' orchard.farm.localhost/regret ', '', 'Unwise friends
kiln.localhost', '[{"host":"kiln.localhost","category":"Unwise friends","via":null}]', false, true, NULL, false);
INSERT INTO public.samples VALUES (60000, 1798768920000, 20, 8, 81, 1, 4512, 0, 0, 4, 0);
INSERT INTO public.samples VALUES (3600000, 1798768800000, 20, 8, 81, 1, 4512, 0, 0, 4, 0);
INSERT INTO public.seaql_migrations VALUES ('m0001_first_schema', 1798768951);
INSERT INTO public.seaql_migrations VALUES ('m0002_errands', 1798768951);
INSERT INTO public.seaql_migrations VALUES ('m0003_farms_and_aliases', 1798768951);
INSERT INTO public.seaql_migrations VALUES ('m0004_faults_as_words', 1798768951);
INSERT INTO public.seaql_migrations VALUES ('m0005_pages', 1798768951);
INSERT INTO public.seaql_migrations VALUES ('m0006_reading', 1798768951);
INSERT INTO public.seaql_migrations VALUES ('m0007_visitors_rosters', 1798768951);
INSERT INTO public.seaql_migrations VALUES ('m0008_habits_and_pings', 1798768951);
INSERT INTO public.seaql_migrations VALUES ('m0009_search_keys', 1798768951);
INSERT INTO public.seaql_migrations VALUES ('m0010_farms_and_happenings', 1798768951);
INSERT INTO public.search VALUES (1876951040001048577, '''a'' ''monday'' ''privat'' ''private'' ''thought'' ''§monday'' ''¶'' ''†a'' ''†monday'' ''†privat'' ''†thought'' ''≡c5122b7c53d9cbd2'' ''⌂4'' ''◊4eee13ee1028f'' ''◊8131e693e06e4'' ''◊ab34e79535350''', ' monday ¶ a privat thought ¶ ');
INSERT INTO public.search VALUES (1877041636968497156, '''friend'' ''friends'' ''kiln'' ''localhost'' ''regret'' ''unwis'' ''unwise'' ''word'' ''words'' ''§regret'' ''¶'' ''†friend'' ''†kiln'' ''†localhost'' ''†regret'' ''†unwis'' ''†word'' ''≡639fb66b4d05b1f9'' ''⌂1'' ''◊4eee13ee1028f'' ''◊4ef013ee10297'' ''◊8131e693e06e4'' ''◊a05f86777a581'' ''◊cc0c53f77f6d8'' ''◊f224d7239bfac''', ' regret ¶ unwis word ¶ unwis friend kiln localhost ¶ ');
INSERT INTO public.search VALUES (1876951040001048578, '''cut'' ''graft'' ''grafting'' ''in'' ''scion'' ''the'' ''winter'' ''§graft'' ''§grafting'' ''¶'' ''†cut'' ''†graft'' ''†in'' ''†scion'' ''†the'' ''†winter'' ''≡77634d11af8b50ac'' ''⌂1'' ''◊4eee13ee1028f'' ''◊8131e693e06e4'' ''◊b6a0466a98824''', ' graft ¶ cut the scion in winter ¶ ');
INSERT INTO public.search VALUES (1877132233932800007, '''and'' ''earli'' ''early'' ''for'' ''glaze'' ''glazes'' ''in'' ''late'' ''mend'' ''mug'' ''mugs'' ''out'' ''reef'' ''sail'' ''sails'' ''shake'' ''the'' ''winter'' ''§sail'' ''§sails'' ''¶'' ''†and'' ''†earli'' ''†for'' ''†glaze'' ''†in'' ''†late'' ''†mend'' ''†mug'' ''†out'' ''†reef'' ''†sail'' ''†shake'' ''†the'' ''†winter'' ''≡bbd510e01f9d656e'' ''⌂3'' ''◊4eee13ee1028f'' ''◊4ef013ee10297'' ''◊4ef813ee10314'' ''◊8131e693e06e4'' ''◊8bc317eb59421'' ''◊adc633ff85f01'' ''◊c7c52a5b0ba99'' ''◊cc0c53f77f6d8''', ' sail ¶ mend in winter ¶ reef earli and shake out late ¶ glaze for the mug ¶ ');
INSERT INTO public.search VALUES (1877132233932800005, '''cut'' ''graft'' ''grafting'' ''in'' ''scion'' ''seal'' ''the'' ''wax'' ''winter'' ''with'' ''§graft'' ''§grafting'' ''¶'' ''†cut'' ''†graft'' ''†in'' ''†scion'' ''†seal'' ''†the'' ''†wax'' ''†winter'' ''†with'' ''≡77634d11af8b50ac'' ''⌂2'' ''◊4eee13ee1028f'' ''◊4ef013ee10297'' ''◊8131e693e06e4'' ''◊aa9207e11bbfe'' ''◊b6a0466a98824''', ' graft ¶ cut the scion in winter ¶ seal the cut with wax ¶ ');
INSERT INTO public.search VALUES (6, '''a'' ''ash'' ''glaze'' ''glazes'' ''green'' ''make'' ''makes'' ''§glaze'' ''§glazes'' ''¶'' ''†a'' ''†ash'' ''†glaze'' ''†green'' ''†make'' ''≡cf03859860a98732'' ''⌂2'' ''◊4eee13ee1028f'' ''◊8131e693e06e4'' ''◊d74ad99697fd2''', ' glaze ¶ ash make a green glaze ¶ ');
INSERT INTO public.search VALUES (1886145957733597184, '''a'' ''and'' ''cold'' ''first'' ''graft'' ''grafting'' ''hard'' ''help'' ''helps'' ''indoor'' ''indoors'' ''kind'' ''kinds'' ''late'' ''pear'' ''pears'' ''pick'' ''ripen'' ''see'' ''the'' ''them'' ''week'' ''§pear'' ''§pears'' ''¶'' ''†a'' ''†and'' ''†cold'' ''†first'' ''†graft'' ''†hard'' ''†help'' ''†indoor'' ''†kind'' ''†late'' ''†pear'' ''†pick'' ''†ripen'' ''†see'' ''†the'' ''†them'' ''†week'' ''≡851ee6ac4d16ac7f'' ''⌂1'' ''◊4eee13ee1028f'' ''◊4ef013ee10297'' ''◊4fc413ee10dea'' ''◊5ec4f49abb4ab'' ''◊8131e693e06e4'' ''◊e81a18390ce59'' ''◊fbbdb4e56267c''', ' pear ¶ pick them hard and ripen them indoor see graft ¶ a pear ¶ a cold week first help the late kind ¶ ');
INSERT INTO public.sites VALUES (3, 'lapsed.localhost', 'wiki', 'lapsed.localhost', 'lapsed.localhost', 'http', false, 'operator', NULL, 1798768951937, 'down', 'up', 1798768957280, false, 4, 1798769012824, 60000, 'down for 625 ms', NULL, NULL, 4, 1798768956848, 1798768957473, 1798768952405, '/system/sitemap.json answered HTTP 502 Bad Gateway', NULL, 'http_502', NULL, 15, '1798768957473 4 - /system/sitemap.json answered HTTP 502 Bad Gateway
1798768957280 4 - /system/sitemap.json answered HTTP 502 Bad Gateway
1798768957085 2 - /system/sitemap.json answered HTTP 502 Bad Gateway
1798768956848 1 - /system/sitemap.json answered HTTP 502 Bad Gateway
1798768952405 15 + 1 page listed', NULL, NULL, NULL, 1798768952405, 1790172800000, 1, NULL, NULL, 1798768952511, NULL, 12, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, -1, NULL, 604800000, NULL);
INSERT INTO public.sites VALUES (2, 'kiln.localhost', 'wiki', 'kiln.localhost', 'kiln.localhost', 'http', false, 'operator', NULL, 1798768951937, 'up', 'new', 1798768952399, false, 1, 1798772094908, 3191017, 'edited 3 months ago', NULL, NULL, 0, NULL, 1798768957473, 1798768957473, NULL, NULL, NULL, NULL, 7, '1798768957473 7 + unchanged
1798768957281 7 + unchanged
1798768957095 6 + unchanged
1798768956848 2 + unchanged
1798768952388 7 + 2 pages listed', NULL, NULL, NULL, 1798768952388, 1790172800000, 2, NULL, NULL, 1798768952530, NULL, 15, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, -1, NULL, 604800000, NULL);
INSERT INTO public.sites VALUES (1, 'orchard.farm.localhost', 'wiki', 'farm.localhost', 'farm.localhost', 'http', false, 'operator', NULL, 1798768951937, 'up', 'new', 1798768952375, true, 0, 1798768967193, 10000, 'edited just now', NULL, NULL, 0, NULL, 1798768957486, 1798768957486, NULL, NULL, NULL, NULL, 8, '1798768957486 8 + unchanged
1798768957297 10 + unchanged
1798768957093 6 + unchanged
1798768956884 2 + 2 pages changed
1798768952372 6 + 3 pages listed', NULL, NULL, NULL, 1798768952372, 1798768952372, 2, NULL, NULL, 1798768952482, NULL, 21, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, -1, NULL, 1206380517, NULL);
INSERT INTO public.sites VALUES (4, 'diary.localhost', 'wiki', 'diary.localhost', 'diary.localhost', 'http', false, 'operator', NULL, 1798768951937, 'private', 'up', 1798768956868, false, 1, 1798772005232, 3222438, 'it is private, and is only asked whether that still holds', NULL, NULL, 0, NULL, 1798768957487, 1798768952355, 'the wiki wants a login', NULL, NULL, NULL, 5, '1798768957487 15 - the wiki wants a login
1798768957298 16 - the wiki wants a login
1798768957085 7 - the wiki wants a login
1798768956868 8 - the wiki wants a login
1798768952355 5 + 1 page listed', NULL, NULL, NULL, 1798768952355, 1790000000001, 1, NULL, NULL, 1798768952434, NULL, 17, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, -1, NULL, 604800000, NULL);
INSERT INTO public.spells VALUES (4, 1798768952369, 'up');
INSERT INTO public.spells VALUES (1, 1798768952375, 'up');
INSERT INTO public.spells VALUES (2, 1798768952399, 'up');
INSERT INTO public.spells VALUES (3, 1798768952408, 'up');
INSERT INTO public.spells VALUES (4, 1798768956868, 'private');
INSERT INTO public.spells VALUES (3, 1798768957280, 'down');
INSERT INTO public.stories VALUES (1, -1307610119134810972, '', '\xf2e871f6212fd3c4', '\x9d50310ec2300cfc0af21c213a21ba211ec180aaca25691b086de5380814e5efb8019585092f3edfe97c96234cd8192823b065276008ce29f03cd213ca5304aba18402145ced30c309093bc2a9178acd8385daaf26b27764b3e27e0c5dcf6b489582cb18684097b76851a12cb6bbcd520a8cb63c271fc864392eb1554a49fd72155fd791ecdb24ed96fb7f972ac0960d890a925ac96c7d7d0e5cfb7e2431b5e8bcc92436647567f4c235e83f1f4b2f');
INSERT INTO public.stories VALUES (4, 6208360183665026983, '', '\x9af558191f9915a3c8efb516', '\xa5914d6ac3301085af52662d821d4a7fbced194a17ad099348b6a75125331a9306a3bb477242bc0821846833c3933ebd37d2083db606aa1184c4a6c60dd62a08e2790fd5f708a4a18212146cc9e5b647c696b1ef9224e65f92f4e97614ccd3ceb30e0b88ea042d67887d10c31744c3649c0e3f6e4bd62dacdfa0edd24988b5825f3fb0433b65d0282959f9fa5e146f2fcf455e0a8c26c9b93fd84cdbe339741d630e71499533f5c5748452f99beafd73023679aa0ae09ae1f296e1036f34db97d9bf4e0285d5669055e83ca71b1ab4c14c22ae99746bf4595b63387d753c00');
INSERT INTO public.stories VALUES (2, -6493464062159575562, '', '\xf2e871f601852a1d', '\xa550410e82400cfc0ae97963e464e4ea233c18620abb40755d48b7440dd9bf5bd0e0c59bbd743aed749a4e3060eba0984048bc82307a6f204acf4f284e13908502723070a530c301195bc6a1534adc43943a8c9249e7b258531f320ad99d8238de402a0d5cfa9103fa65974551877cb7dfae61c05992d9ffc06e694fab79995232bf54f95775647a8b34dd96fccfbd06b051a433a0dea5d614cff528e7d8f5acd2067d740b8915936d9d5db90ae3e77be905');
INSERT INTO public.stories VALUES (7, -3428903142877145231, '', '\xf2e871f6b545cb525cf737eb5ddc29922b39f7b4f2114c1f3998d285eca37d91', '\xbd54516bc23010fe2be19e8bac55a6f375b03dc9c0973d0c91d35edbcc989424dde64afffb922a6da7d42283e525e10bdf7d77df5d52428e29c1bc04cbad700759081180b14a1f60fe56028f610e1104b0e3d21f73d4986acc330759fab20e5a908c1997ec934b4b7a045570a28557694ba284116a710818ba0826c31d31555826d05227cca40da329214d724b6d9827a599cd88ed8bd48c1c6cb8756538829023a1b6283265acc745913a3c15f84dc6d38ff5c2f311a85601bcab424b1475dd31fa30e1f4e1ae590150ccadf7ea51537d5d3646adaacae77bc90a5bd6abe64792dbf6f57e8b49de10c0c439ec60e8938b86e46e6d652319f66a8e8734c757355f546e7e2945bd4a9321a5ff199536d5f165aab3fbc9d9b42c69af3ea8e3461fa7332b8b2ec3f7acb7f3e1349a9d09fe6dd07a5ea35b2b573937eb6d61d72653dad11214866a10379ac729c50db64173fa4eaa1f');
INSERT INTO public.stories VALUES (5, 83766260148139058, 'orchard.farm.localhost', '\xf2e871f601852a1d44718671', '\xa552c16e83300cfd15e43342a39ad68e6ba5fdc00e3b4c08b92440d634418e119d10ff3ec318d5d6698735175b2f7e7eef4519a0c55a4336001bb6d2b8ceda18027b7a87ec7500a320831462381a37b52d12d6846d2310eb330bb4ef38e24647a134de45c645bd71ac2981315ef89b3ff9cf1aedbca09445bde126eaf12cec3c8637df91433b3b51c8e22fdd3edead2706ad0c4feef7a4e7eb61b59e8fe3a47fcd4a2fac17329f2429a7b9de9416b0924e66e04a7bf770bf38ae3c1db52a2af2a2089eca06492515d229b1be44dbf8c0f065119e641abeef4ab79bdd8ff4bfe7f8dfab5f52a4538c5c00130a192a42e3499815daa067100f6454add58a1d302c5f68fc00');
INSERT INTO public.stories VALUES (6, -6256630466892041947, '', '\x', '\x3dcec10ac2301004d05f09730e82d7defc0e29656bd73436a661370135e4df8d22de8607334c4522c7182ab2cfa1875842b0d0bccb13c3b9c22f187084c5e6e3272612724269ed94f9913b9d743577da580d1927ccd1b8402f3ea08d16b7bd48a4d0b7c666e175ba943ce9ba4b6f5e29287f9166f18be3e56f33e9ef4c7b03');
INSERT INTO public.stories VALUES (3, -5911967180930814414, '', '\xee8a4e74ed57762abe525366291fa2d4', '\xb5934f6b843010c5bf4a98b32cbaa0b6de961e7a2df4d0c322cb68464d37ab6112698bf8dd1bdd4561fbefd03697242fbc991f6fc800066b826c00a79cf687b6d73a00eb3a7e836c3f8092904104011c553b1d0d32d68ca6f192a357e7a507551e856be8241a6419086ca56065a83d8bded7756c37e29148ecf7f78c95536d9de71b18834b03b33650a7096829be138690375e30aa743d7b444824e1ed364e8a2a4ed3224ed63adb6f4177a2ecb4142f44475129b64e34a48d9d3085464762b25a8f9507f0dcf5dca29e3390fe0db228bd0dc3300ee7150049e5a6dcee98e6e761092d1fc709e8a32b5a5d4facce26bf9de6fd7f73067f21f645e02bb8ed4f70bf9ed1c2105d43dca449789debe7107f34e095c54c2cb917943d94bd3bd8a6635faa426d6916b160256b928b56a0bdfc93f11d');
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (pattern);
ALTER TABLE ONLY public.casualties
    ADD CONSTRAINT casualties_pkey PRIMARY KEY (incident_id, host);
ALTER TABLE ONLY public.concerns
    ADD CONSTRAINT concerns_pkey PRIMARY KEY (host, item_id, why);
ALTER TABLE ONLY public.counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.digests
    ADD CONSTRAINT digests_pkey PRIMARY KEY (feed, began_at);
ALTER TABLE ONLY public.errands
    ADD CONSTRAINT errands_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.farm_samples
    ADD CONSTRAINT farm_samples_pkey PRIMARY KEY (domain, at);
ALTER TABLE ONLY public.farms
    ADD CONSTRAINT farms_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.figures
    ADD CONSTRAINT figures_pkey PRIMARY KEY (site_id, at);
ALTER TABLE ONLY public.flags
    ADD CONSTRAINT flags_pkey PRIMARY KEY (site_id);
ALTER TABLE ONLY public.happenings
    ADD CONSTRAINT happenings_pkey PRIMARY KEY (site_id, at, what);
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
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (target, page_id);
ALTER TABLE ONLY public.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (mark, page_id);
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
ALTER TABLE ONLY public.roster_versions
    ADD CONSTRAINT roster_versions_pkey PRIMARY KEY (roster, revision);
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
ALTER TABLE ONLY public.stories
    ADD CONSTRAINT stories_pkey PRIMARY KEY (page_id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.troubles
    ADD CONSTRAINT troubles_pkey PRIMARY KEY (kind);
CREATE INDEX concerns_of_item ON public.concerns USING btree (item_id);
CREATE INDEX happenings_latest ON public.happenings USING btree (at, site_id);
CREATE INDEX happenings_of_a_kind ON public.happenings USING btree (what, at, site_id);
CREATE INDEX items_forks ON public.items USING btree (forked_from, hidden, place) WHERE (forked_from IS NOT NULL);
CREATE INDEX items_of_kind ON public.items USING btree (kind, hidden, place);
CREATE INDEX items_of_page ON public.items USING btree (page_id);
CREATE INDEX items_of_site ON public.items USING btree (site_id, hidden, place, in_feeds);
CREATE INDEX items_of_slug ON public.items USING btree (slug, hidden, place);
CREATE INDEX items_river ON public.items USING btree (hidden, place, in_feeds, site_id, at);
CREATE INDEX items_same ON public.items USING btree (same_as) WHERE (same_as IS NOT NULL);
CREATE INDEX items_seq ON public.items USING btree (seq) WHERE (seq IS NOT NULL);
CREATE INDEX items_settling ON public.items USING btree (settle_at) WHERE (settle_at IS NOT NULL);
CREATE INDEX links_of_page ON public.links USING btree (page_id);
CREATE INDEX marks_of_page ON public.marks USING btree (page_id);
CREATE INDEX mentions_of_host ON public.mentions USING btree (host, item_id);
CREATE INDEX pages_family ON public.pages USING btree (family, gone, site_id) WHERE (family IS NOT NULL);
CREATE INDEX pages_forked ON public.pages USING btree (site_id, gone, origin, slug, forked_at) WHERE (origin IS NOT NULL);
CREATE INDEX pages_found ON public.pages USING btree (search_place, family, site_id, title) WHERE (search_place IS NOT NULL);
CREATE INDEX pages_listing ON public.pages USING btree (site_id, listed, entry_fingerprint, slug);
CREATE INDEX pages_of_origin ON public.pages USING btree (origin) WHERE (origin IS NOT NULL);
CREATE INDEX pages_outdated ON public.pages USING btree (site_id) WHERE ((reader < 1) AND (fingerprint IS NOT NULL) AND (read_rank IS NOT NULL));
CREATE INDEX pages_problems ON public.pages USING btree (site_id) WHERE (problem IS NOT NULL);
CREATE INDEX pages_unread ON public.pages USING btree (site_id, read_rank, read_after, attempts) WHERE (read_rank IS NOT NULL);
CREATE INDEX pings_due ON public.pings USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX pings_watched ON public.pings USING btree (watched_at) WHERE (watched_at IS NOT NULL);
CREATE INDEX rosters_keys ON public.rosters USING btree (key_hash) WHERE (key_hash IS NOT NULL);
CREATE INDEX rosters_listed ON public.rosters USING btree (is_local, is_listed);
CREATE INDEX search_terms ON public.search USING gin (terms);
CREATE INDEX sites_aliases ON public.sites USING btree (alias_of) WHERE (alias_of IS NOT NULL);
CREATE INDEX sites_awaited ON public.sites USING btree (awaited_until) WHERE (awaited_until IS NOT NULL);
CREATE INDEX sites_census ON public.sites USING btree (candidate, kind, state, active);
CREATE INDEX sites_document ON public.sites USING btree (document_url) WHERE (document_url IS NOT NULL);
CREATE INDEX sites_domain ON public.sites USING btree (domain);
CREATE INDEX sites_due ON public.sites USING btree (lane, next_check_at, domain, checked_at);
CREATE INDEX sites_incident ON public.sites USING btree (incident_id) WHERE (incident_id IS NOT NULL);
CREATE INDEX sites_named_by ON public.sites USING btree (found_via) WHERE (found_via IS NOT NULL);
CREATE INDEX sites_river_seq ON public.sites USING btree (river_seq);
CREATE INDEX sites_unread ON public.sites USING btree (read_rank, read_after, domain, failures) WHERE (read_rank IS NOT NULL);
ALTER TABLE ONLY public.casualties
    ADD CONSTRAINT casualties_incident_id_fkey FOREIGN KEY (incident_id) REFERENCES public.incidents(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.concerns
    ADD CONSTRAINT concerns_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.items(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.figures
    ADD CONSTRAINT figures_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.flags
    ADD CONSTRAINT flags_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.happenings
    ADD CONSTRAINT happenings_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.marks
    ADD CONSTRAINT marks_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.mentions
    ADD CONSTRAINT mentions_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.items(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.roster_versions
    ADD CONSTRAINT roster_versions_roster_fkey FOREIGN KEY (roster) REFERENCES public.rosters(name) ON DELETE CASCADE;
ALTER TABLE ONLY public.spells
    ADD CONSTRAINT spells_site_id_fkey FOREIGN KEY (site_id) REFERENCES public.sites(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.stories
    ADD CONSTRAINT stories_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id) ON DELETE CASCADE;
