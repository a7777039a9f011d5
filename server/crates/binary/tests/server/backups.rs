//! `backup` and `restore`, through the real binary.

use std::{collections::BTreeSet, time::Duration};

use protocol::{Slug, Timestamp};
use sandbox::Sandbox;
use store::Preference;

use crate::{
    binary::{Install, Process, Ran, until},
    released::{as_released, assert_answers, serve},
};

#[tokio::test]
async fn a_backup_of_a_running_server_restores_to_the_same_feeds_and_overwrites_nothing_unasked() {
    let (sandbox, from, to) =
        (Sandbox::start().await.unwrap(), Install::on_sqlite(), Install::new().await);
    from.run("backup copy").await.fails_in_one_line("there is no database");
    let host = sandbox.add_wiki("kiln");
    sandbox.edit(&host, "Glazes", "Ash and clay.", Timestamp::now());
    from.run(&format!("add {host}")).await.succeeds();
    from.run("crawl --once").await.succeeds();
    let original = from.serve("").await;
    from.run("backup copy").await.succeeds();
    from.run("backup copy").await.fails_in_one_line("exists already");

    to.write("copy", std::fs::read(from.path("copy")).unwrap());
    to.run("add other.localhost").await.succeeds();
    to.run("restore fast.toml --overwrite").await.fails_in_one_line("not a Tributary backup");
    to.run("restore copy").await.fails_in_one_line("--overwrite");
    to.run("restore copy --overwrite").await.succeeds();
    let restored = to.serve("--role web").await;
    assert_eq!(restored.river().await, original.river().await);
    assert!(restored.text(&format!("/{host}/rss.xml")).await.contains("Ash and clay."));
    assert!(!restored.text("/river.opml").await.contains("other.localhost"));
}

async fn items(server: &Process) -> BTreeSet<String> {
    let items = server.river().await.into_iter();
    items.map(|item| format!("{} {} {}", item["id"], item["at"], item["html"])).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_taken_while_edits_pour_in_is_whole_on_either_back_end() {
    const SERVE: &str = "--public-url https://river.example";
    let (sandbox, from) = (Sandbox::start().await.unwrap(), Install::new().await);
    let (quiet, busy) =
        (sandbox.add_wiki("quiet"), ["a", "b", "c"].map(|name| sandbox.add_wiki(name)));
    for host in busy.iter().chain([&quiet]) {
        sandbox.edit(host, "Glazes", "Ash and clay.", Timestamp::now());
        from.run(&format!("add {host}")).await.succeeds();
    }
    from.run("crawl --once").await.succeeds();
    Ran::of(&mut from.command("password"), "a password for tests\n").await.succeeds();
    let (store, slug) = (from.store().await, Slug::parse("calm").unwrap());
    store
        .create_roster(
            &slug,
            None,
            store::RosterEdit::by_operator("Calm", &format!("Potters\n{quiet}")),
            Timestamp::now(),
        )
        .await
        .unwrap();
    let mut tx = store.write().await.unwrap();
    tx.block(&"*.spam.localhost".parse().unwrap(), false, Timestamp::now()).await.unwrap();
    tx.commit().await.unwrap();

    let original = from.serve(SERVE).await;
    let editing = async {
        for page in 0..150 {
            busy.iter().for_each(|host| {
                sandbox.edit(host, &format!("Pot {page}"), "Fired.", Timestamp::now())
            });
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    let backing_up = async {
        until("the edits to arrive", async || original.river().await.len() > 10).await;
        let before = items(&original).await;
        from.run("backup copy").await.succeeds();
        before
    };
    let ((), before) = tokio::join!(editing, backing_up);
    until("the last edit", async || original.river().await.len() == 4 + 3 * 150).await;
    let in_the_end = items(&original).await;

    for to in [Install::on_sqlite(), Install::new().await] {
        to.write("copy", std::fs::read(from.path("copy")).unwrap());
        to.run("restore copy").await.succeeds();
        let restored = to.serve(&format!("{SERVE} --role web")).await;
        let kept = items(&restored).await;
        assert!(before.is_subset(&kept) && kept.is_subset(&in_the_end));
        let feed = format!("/{quiet}/rss.xml");
        for path in [
            &feed,
            "/river.opml",
            "/rosters/calm/roster.xml",
            "/rosters/calm/roster.opml",
            "/api/v1/rosters",
        ] {
            assert_eq!(restored.text(path).await, original.text(path).await, "{path}");
        }
        assert_eq!(
            restored.json("/api/v1/river?q=ash").await,
            original.json("/api/v1/river?q=ash").await
        );
        let copy = to.store().await;
        assert_eq!(copy.blocks().await.unwrap().blocked, store.blocks().await.unwrap().blocked);
        let hash = copy.preference::<String>(Preference::PasswordHash).await.unwrap();
        assert!(
            hash.is_some() && hash == store.preference(Preference::PasswordHash).await.unwrap()
        );

        // What came after the snapshot is found again, once and under the same ids.
        to.run("crawl --once").await.succeeds();
        until("the rest", async || items(&restored).await == in_the_end).await;
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_new_database_is_announced_and_private_and_a_failed_restore_leaves_none() {
    use std::os::unix::fs::PermissionsExt;

    let install = Install::on_sqlite();
    install.run("restore fast.toml").await.fails_in_one_line("not a Tributary backup");
    assert!(!install.path("test.db").exists());
    assert!(install.run("crawl --once").await.err.contains("a new one was made"));
    assert_eq!(install.run("add kiln.localhost").await.err, "");
    install.run("backup copy").await.succeeds();
    install.run("import copy").await.fails_in_one_line("restore");
    for name in ["test.db", "copy"] {
        assert_eq!(install.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

async fn backed_up() -> Install {
    let install = Install::on_sqlite();
    install.run("add kiln.localhost").await.succeeds();
    install.run("backup copy").await.succeeds();
    install
}

#[tokio::test]
async fn a_backup_that_lacks_its_end_is_refused() {
    let install = backed_up().await;
    let whole = std::fs::read(install.path("copy")).unwrap();
    for missing in [1, 100, 4096, whole.len() - 50] {
        install.write("short", &whole[..whole.len() - missing]);
        install.run("restore short --overwrite").await.fails_in_one_line("cut short");
    }
}

#[tokio::test]
async fn restoring_over_a_damaged_database_mends_it_and_keeps_the_damaged_file() {
    for spoiled in [0..16, 4096..40_960] {
        let install = backed_up().await;
        let mut damaged = std::fs::read(install.path("test.db")).unwrap();
        damaged[spoiled].fill(7);
        install.write("test.db", &damaged);
        install
            .run("restore fast.toml --overwrite")
            .await
            .fails_in_one_line("not a Tributary backup");
        let said = install.run("restore copy --overwrite").await.succeeds();
        let aside = said.lines().next().unwrap().split_once("is kept as ").unwrap().1;
        assert!(std::fs::read(aside).unwrap() == damaged);
        assert_eq!(install.number("SELECT count(*) FROM sites").await, Some(1));
    }
}

fn files(install: &Install) -> BTreeSet<String> {
    let names = install.path("").read_dir().unwrap().map(|it| it.unwrap().file_name());
    names.map(|name| name.into_string().unwrap()).filter(|name| !name.starts_with("log-")).collect()
}

#[tokio::test]
async fn a_backup_of_an_earlier_releases_database_changes_nothing_and_keeps_that_schema() {
    const MIGRATIONS: &str = "SELECT count(*) FROM seaql_migrations";
    for (release, migrations) in [("8b9c339", 2), ("db5edf5", 10)] {
        let (from, answers) = as_released(release).await;
        let (mut before, bytes) = (files(&from), std::fs::read(from.path("test.db")).ok());
        from.run("backup copy").await.succeeds();
        before.insert("copy".into());
        assert_eq!(files(&from), before);
        assert!(std::fs::read(from.path("test.db")).ok() == bytes);
        assert_eq!(from.number(MIGRATIONS).await, Some(migrations));

        let (copy, to) = (Install::on_sqlite(), Install::new().await);
        std::fs::copy(from.path("copy"), &copy.database).unwrap();
        assert_eq!(copy.number(MIGRATIONS).await, Some(migrations));
        to.run(&format!("restore {}", from.path("copy").display())).await.succeeds();
        Box::pin(assert_answers(&serve(to).await, &answers)).await;
    }
}

#[tokio::test]
async fn a_restore_is_not_put_beside_another_databases_log() {
    let install = backed_up().await;
    install.write("new.db-wal", "left by a crash");
    install.run("restore copy --database new.db").await.fails_in_one_line("new.db-wal");
}

#[cfg(unix)]
#[tokio::test]
async fn an_interrupted_backup_or_restore_leaves_nothing_and_a_killed_ones_files_go_with_the_next()
{
    let install = backed_up().await;
    let rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000) INSERT INTO counters SELECT 'filler ' || i, i FROM n";
    install.execute(rows).await;
    install.run("backup large").await.succeeds();
    let before = files(&install);
    let partial = || files(&install).into_iter().find(|name| name.contains("partial"));
    for (command, signal) in [
        ("backup again", "INT"),
        ("restore large --database new.db", "TERM"),
        ("backup again", "KILL"),
    ] {
        let process = install.spawn(command);
        until("the work to begin", async || partial().is_some()).await;
        let folder = install.path(&partial().unwrap()).metadata().unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&folder) & 0o777, 0o700);
        assert!(!process.signal(signal).await.success());
        if signal == "KILL" {
            let left = std::fs::File::open(install.path(&partial().unwrap())).unwrap();
            left.set_modified(std::time::UNIX_EPOCH).unwrap();
            install.run("backup next").await.succeeds();
            std::fs::remove_file(install.path("next")).unwrap();
        }
        let is_a_log = |name: &&String| name.starts_with("test.db-");
        let after = files(&install);
        assert_eq!(after.difference(&before).find(|name| !is_a_log(name)), None, "{command}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn with_no_room_beside_the_database_a_start_names_the_disk_and_a_backup_works() {
    let mut install = backed_up().await;
    install.limits = "ulimit -f 8;".into();
    install.run("serve --listen 127.0.0.1:0").await.fails_in_one_line("disk full");

    // That limit would hold for the backup too. A folder in its way keeps only the log's index from being made.
    install.limits.clear();
    let _ = std::fs::remove_file(install.path("test.db-shm"));
    std::fs::create_dir(install.path("test.db-shm")).unwrap();
    install.run("backup second").await.succeeds();
    let to = Install::on_sqlite();
    to.run(&format!("restore {}", install.path("second").display())).await.succeeds();
    assert_eq!(to.number("SELECT count(*) FROM sites").await, Some(1));
}
