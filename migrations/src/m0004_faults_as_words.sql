UPDATE sites SET fault = CASE fault
    WHEN 'the name does not resolve' THEN 'no_such_name'
    WHEN 'DNS does not answer' THEN 'dns_failure'
    WHEN 'no connection' THEN 'no_connection'
    WHEN 'TLS failure' THEN 'tls'
    WHEN 'wrong content' THEN 'wrong_content'
    WHEN 'address not allowed' THEN 'forbidden'
    WHEN 'access refused' THEN 'refused'
    ELSE replace(fault, 'HTTP ', 'http_') END
    WHERE fault IS NOT NULL;

-- A refused address stood in errors that anyone could read. The next check finds it again.
ALTER TABLE sites ADD COLUMN refused_address TEXT;
UPDATE sites SET check_error = 'its address may not be dialled', recent_checks = '' WHERE fault = 'forbidden';
UPDATE rosters SET error = NULL, problems = '', stale = TRUE
    WHERE error LIKE '%--allow-net%' OR problems LIKE '%--allow-net%';
