-- The store enters every page anew before it opens, unless it is about to fill the index anyway.
INSERT INTO counters SELECT 'keyed', 0 WHERE EXISTS (SELECT 1 FROM pages)
    AND NOT EXISTS (SELECT 1 FROM counters WHERE name = 'indexed' AND value = 0);
