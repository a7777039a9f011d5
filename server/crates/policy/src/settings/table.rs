//! The macro that declares a table of settings, and from it the code that reads, checks and prints it.

use toml::Value;

/// How a setting's value is read from the file, shown and checked.
pub struct Kind<T> {
    pub read: fn(Value) -> Result<T, Problem>,
    pub show: fn(&T) -> Shown,
    /// Its error completes a sentence that begins with the key, as in "must be at least 1".
    pub check: fn(&T) -> Result<(), String>,
}

pub enum Shown {
    Value(Value),
    /// The key is printed as a comment, with an example.
    Unset(&'static str),
    /// The default, which is printed as a comment because naming it has a meaning of its own.
    Implied(&'static str),
    Secret,
    Table(Vec<Entry>),
}

/// One setting as it is in force.
pub struct Entry {
    pub key: &'static str,
    pub description: &'static str,
    pub shown: Shown,
    pub check: Result<(), String>,
}

/// Why a settings file cannot be read.
#[derive(Debug)]
pub struct Problem {
    /// The table and the key at fault.
    pub path: Vec<String>,
    pub why: String,
}

impl From<String> for Problem {
    fn from(why: String) -> Self {
        Self { path: Vec::new(), why }
    }
}

pub trait Table: Default {
    fn set(&mut self, key: &str, value: Value) -> Result<(), Problem>;

    fn entries(&self) -> Vec<Entry>;

    /// Reads the keys that are given, and leaves the others at their defaults.
    fn read(given: toml::Table) -> Result<Self, Problem> {
        let mut table = Self::default();
        for (key, value) in given {
            table.set(&key, value).map_err(|mut problem| {
                problem.path.insert(0, key);
                problem
            })?;
        }
        Ok(table)
    }
}

/// Declares a table. Each setting is written `key: Type = default => KIND,` under a doc comment,
/// which users see as its description. Fields that are not settings go in a `beside` block.
#[macro_export]
macro_rules! table {
    (
        $(#[$attribute:meta])*
        pub struct $table:ident {
            $($(#[doc = $description:literal])+ $key:ident: $type:ty = $default:expr => $kind:expr,)+
        }
        $(beside { $($other:ident: $other_type:ty,)+ })?
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug)]
        pub struct $table {
            $($(#[doc = $description])+ pub $key: $type,)+
            $($(pub $other: $other_type,)+)?
        }

        impl Default for $table {
            fn default() -> Self {
                Self { $($key: $default,)+ $($($other: Default::default(),)+)? }
            }
        }

        impl $crate::settings::Table for $table {
            fn set(&mut self, key: &str, value: toml::Value) -> Result<(), $crate::settings::Problem> {
                match key {
                    $(stringify!($key) => self.$key = ($kind.read)(value)?,)+
                    _ => {
                        let known = [$(stringify!($key)),+].join(", ");
                        return Err(format!("unknown key, expected one of: {known}").into());
                    }
                }
                Ok(())
            }

            fn entries(&self) -> Vec<$crate::settings::Entry> {
                vec![$($crate::settings::Entry {
                    key: stringify!($key),
                    description: concat!($($description),+).trim_ascii(),
                    shown: ($kind.show)(&self.$key),
                    check: ($kind.check)(&self.$key),
                }),+]
            }
        }
    };
}
