//! The settings in force, and where each came from.

use std::sync::Arc;

use app::{
    pages::{
        dashboard::report::Report,
        document::{Head, Section},
    },
    ui::table::{Cell, Table},
};
use axum::{extract::State, response::Response};
use policy::rules::visibility::Openness;
use service::Services;

use crate::{
    http::{context::SignedIn, page::Page},
    settings::Settings,
};

pub(super) async fn show(
    _: SignedIn,
    State(settings): State<Arc<Settings>>,
    State(services): State<Arc<Services>>,
    page: Page,
) -> Response {
    let Openness { dashboard, api } = services.live.openness();
    let rows = settings.rows().into_iter().map(|row| {
        let chosen = match row.key.as_str() {
            "service.public_dashboard" => Some(dashboard.to_string()),
            "service.public_api" => Some(api.to_string()),
            _ => None,
        };
        let (value, origin) = match chosen.filter(|chosen| *chosen != row.value) {
            Some(chosen) => (chosen, Some("the dashboard")),
            None => (row.value, settings.origins.of(&row.key)),
        };
        let origin =
            origin.map_or(Cell::Aside("default".into()), |origin| Cell::Text(origin.into()));
        vec![Cell::Code(row.key), Cell::Code(value), origin, Cell::Aside(row.note.into())]
    });
    let report = Report {
        about: "As this process has them. A flag beats a variable, which beats the file. To change one, restart.".into(),
        ..Report::new("Settings", Table::new("Settings", &["Setting", "Value", "From", "Meaning"], "").with_rows(rows))
    };
    page.respond(Head::wide("Settings", Section::Dashboard), || report.view(page.now.0))
}
