//! Drop-down menus that open without JavaScript.

use leptos::prelude::*;

/// Draws a view's menu. Opening one menu closes the others.
pub(crate) fn more(content: AnyView) -> AnyView {
    view! { <details class="menu more" name="menu"><summary>"More"</summary><div class="choices">{content}</div></details> }.into_any()
}

/// Draws a part of a menu that unfolds in place. Opening one closes the others.
pub(crate) fn submenu(label: &'static str, content: AnyView) -> AnyView {
    view! { <details class="submenu" name="submenu"><summary>{label}</summary>{content}</details> }
        .into_any()
}
