//! Naming a database.

use proptest::{prelude::*, test_runner::RngSeed};
use store::Location;

#[test]
fn a_location_is_a_path_or_a_url_and_never_shows_its_password() {
    assert_eq!("sqlite://data/t.db?mode=rwc".parse(), Ok(Location::Sqlite("data/t.db".into())));
    assert!("mysql://db.example/t".parse::<Location>().is_err());
    assert!("postgres:/db.example/t".parse::<Location>().is_err());
    let location: Location = "postgres://user:secret@db.example:5432/t".parse().unwrap();
    assert_eq!(location.to_string(), "postgres://db.example:5432/t");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_files_path_is_kept_with_or_without_a_scheme(scheme in "(sqlite:|sqlite://)?", path in "/?[a-c é.%#]{1,6}(/[a-c:]{1,4})?") {
        prop_assert_eq!(format!("{scheme}{path}").parse(), Ok(Location::Sqlite(path.into())));
    }

    #[test]
    fn no_part_of_a_password_is_shown_even_if_it_was_not_escaped(password in "[7Z/?#@:%]{1,6}") {
        let location: Location = format!("postgres://user:{password}@db.example/river").parse().unwrap();
        prop_assert!(!location.to_string().contains(['7', 'Z', 'z']), "{location}");
    }
}
