//! Dragging rows by their handle. Pointer events serve a mouse and a finger alike.

use leptos::{prelude::*, task::spawn_local};
use web_sys::{Element, PointerEvent};

use super::{
    arranging::{landing, move_to, position_of, whereabouts},
    state::{State, id_of, moving_with},
};
use crate::islands::browser;

/// The page scrolls when the pointer is within `EDGE` pixels of the top or bottom. A drag starts
/// once the pointer has moved `SLACK` pixels.
const EDGE: f64 = 56.0;
const SLACK: f64 = 6.0;

#[derive(Clone)]
struct Drag {
    id: u32,
    ids: Vec<u32>,
    /// Where the drag began, in pixels from the top of the page.
    began_at: f64,
    /// Where the pointer is, in pixels from the top of the window.
    pointer_at: f64,
    position: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Dragging {
    state: State,
    drag: StoredValue<Option<Drag>>,
}

fn scrolled() -> f64 {
    window().scroll_y().unwrap_or_default()
}

fn row_element(id: u32) -> Option<web_sys::HtmlElement> {
    browser::first(&format!("[data-row='{id}']"))
}

fn unmark(attribute: &str) {
    browser::all(&format!("[{attribute}]"))
        .iter()
        .for_each(|row| _ = row.remove_attribute(attribute));
}

impl Dragging {
    pub fn new(state: State) -> Self {
        Self { state, drag: StoredValue::new(None) }
    }

    pub fn begin(self, event: &PointerEvent) -> Option<()> {
        let handle = browser::around(event, "[data-act=move]").filter(|_| event.button() == 0)?;
        let id = id_of(&handle)?;
        let pointer_at = f64::from(event.client_y());
        handle.set_pointer_capture(event.pointer_id()).ok()?;
        let drag = Drag {
            id,
            ids: moving_with(self.state, id),
            began_at: pointer_at + scrolled(),
            pointer_at,
            position: None,
        };
        self.drag.set_value(Some(drag));
        // This draws every frame, since the page goes on scrolling while the pointer rests at its
        // edge.
        spawn_local(async move {
            while self.drag.read_value().is_some() {
                self.draw(true);
                browser::next_frame().await;
            }
        });
        Some(())
    }

    pub fn follow(self, event: &PointerEvent) {
        if let Some(drag) = &mut *self.drag.write_value() {
            drag.pointer_at = event.client_y().into();
        }
    }

    fn draw(self, may_scroll: bool) -> Option<()> {
        let mut held = self.drag.write_value();
        let drag = held.as_mut()?;
        let distance = drag.pointer_at + scrolled() - drag.began_at;
        if drag.position.is_none() {
            (distance.abs() > SLACK).then_some(())?;
            let rows = browser::all(".roster-rows > li");
            let moved =
                rows.iter().filter(|row| id_of(row).is_some_and(|id| drag.ids.contains(&id)));
            moved.for_each(|row| _ = row.set_attribute("data-dragged", ""));
        }
        _ = web_sys::HtmlElement::style(&row_element(drag.id)?)
            .set_property("translate", &format!("0 {}px", distance as i32));
        let top = browser::top_edge();
        let bottom = browser::first(".roster-actions")?
            .get_bounding_client_rect()
            .top()
            .min(browser::bottom_edge());
        let rows = self.state.rows.read_untracked();
        let position = landing(
            &rows,
            &drag.ids,
            self.gap_at(drag.pointer_at.max(top + 1.0).min(bottom - 1.0))
                .or(drag.position)
                .or(position_of(&rows, drag.id))?,
        );
        if drag.position.replace(position) != Some(position) {
            unmark("data-drop");
            let (row, side) = rows
                .get(position)
                .map(|row| (row, "above"))
                .or(rows.last().map(|row| (row, "below")))?;
            _ = row_element(row.id)?.set_attribute("data-drop", side);
        }
        let list = browser::first(".roster-rows")?.get_bounding_client_rect();
        let push =
            (drag.pointer_at - bottom + EDGE).max(0.0) + (drag.pointer_at - top - EDGE).min(0.0);
        if may_scroll && if push > 0.0 { list.bottom() > bottom } else { list.top() < top } {
            window().scroll_by_with_x_and_y(0.0, push / 3.0);
        }
        Some(())
    }

    /// Returns the index of the gap between rows that is nearest to this height in the window.
    fn gap_at(self, height: f64) -> Option<usize> {
        let (rows, list) = (
            self.state.rows.read_untracked(),
            browser::first(".roster-rows")?.get_bounding_client_rect(),
        );
        if height <= list.top() || height >= list.bottom() {
            return Some(if height <= list.top() { 0 } else { rows.len() });
        }
        let under: Element = document()
            .element_from_point((list.left() + 4.0) as f32, height as f32)?
            .closest("[data-row]")
            .ok()??;
        let edges = under.get_bounding_client_rect();
        Some(
            position_of(&rows, id_of(&under)?)?
                + usize::from(height > edges.top() + edges.height() / 2.0),
        )
    }

    pub fn end(self, is_dropped: bool) {
        self.draw(false);
        let Some(Drag { id, ids, position, .. }) = self.drag.write_value().take() else { return };
        ["data-drop", "data-dragged"].into_iter().for_each(unmark);
        row_element(id).inspect(|row| _ = row.remove_attribute("style"));
        if let Some(position) = position.filter(|_| is_dropped) {
            self.state.edit(|rows| {
                move_to(rows, &ids, position);
                whereabouts(rows, id)
            });
        }
    }
}
