# shellcheck shell=bash
# A real PostgreSQL in a temporary folder. Needs needs.sh.

# Debian and Homebrew keep the server's programs off PATH.
find_postgres() {
    local initdb
    for initdb in /usr/lib/postgresql/*/bin/initdb /{opt/homebrew,usr/local}/opt/postgresql*/bin/initdb \
        "$(command -v initdb)"; do
        [[ -x $initdb ]] && postgres_bin=${initdb%/*} && return
    done
    return 1
}

need_postgres() { find_postgres || lacks postgresql postgresql-server postgresql@17; }

# PostgreSQL refuses to run as root.
as_postgres_owner() {
    if [[ $EUID == 0 ]]; then
        (cd / && runuser -u "$postgres_owner" -- "$@")
    else
        "$@"
    fi
}

# start_postgres: sets $postgres_url. The server also gets $postgres_options. Call stop_postgres on exit.
start_postgres() {
    find_postgres || die "PostgreSQL's initdb was not found"
    postgres_dir=$(mktemp -d /tmp/tributary-postgres.XXXXXX)
    if [[ $EUID == 0 ]]; then
        postgres_owner=$(id -un postgres 2>/dev/null || echo nobody)
        chown "$postgres_owner" "$postgres_dir"
    fi
    # Other users can reach a loopback port, so it gets a password. SCRAM would slow every connection.
    local password port
    password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')
    echo "$password" >"$postgres_dir/password"
    chmod a+r "$postgres_dir/password"
    as_postgres_owner "$postgres_bin/initdb" -D "$postgres_dir/data" -U tributary -E UTF8 --no-locale \
        --no-sync -A md5 --pwfile "$postgres_dir/password" >/dev/null
    for _ in 1 2 3 4 5; do
        port=$((20000 + RANDOM % 10000))
        as_postgres_owner "$postgres_bin/pg_ctl" start -s -w -D "$postgres_dir/data" -l "$postgres_dir/log" \
            -o "-h 127.0.0.1 -p $port -k $postgres_dir -c fsync=off -c max_connections=400 ${postgres_options-}" || continue
        # shellcheck disable=SC2034 # for the caller
        postgres_url=postgres://tributary:$password@127.0.0.1:$port/postgres
        return
    done
    die "PostgreSQL did not start: $(tail -n 3 "$postgres_dir/log")"
}

# crash_postgres SECONDS: stops it without warning, and starts it again that much later.
crash_postgres() {
    as_postgres_owner "$postgres_bin/pg_ctl" stop -s -m immediate -D "$postgres_dir/data"
    sleep "$1"
    as_postgres_owner "$postgres_bin/pg_ctl" restart -s -w -D "$postgres_dir/data" -l "$postgres_dir/log"
}

stop_postgres() {
    [[ ${postgres_dir-} ]] || return 0
    as_postgres_owner "$postgres_bin/pg_ctl" stop -s -m immediate -D "$postgres_dir/data" || true
    rm -rf "$postgres_dir"
    postgres_dir=
}
