//! Drop-down menus that open without JavaScript.

use leptos::prelude::*;

/// Draws a menu. Opening one closes the others.
pub(crate) fn menu(label: &'static str, content: AnyView) -> AnyView {
    view! { <details class="menu" name="menu"><summary>{label}</summary><div>{content}</div></details> }.into_any()
}
