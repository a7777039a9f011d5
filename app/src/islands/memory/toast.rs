//! The toast: a short-lived message about the last action, which may offer to undo it.

use std::{cell::RefCell, rc::Rc, time::Duration};

use leptos::prelude::set_timeout;

use crate::islands::browser;

pub const CHANGED: &str = "toast";
const SHOWN_FOR: Duration = Duration::from_secs(30);

struct Toast {
    words: String,
    undo: Option<Box<dyn Fn()>>,
}

thread_local! {
    static SHOWN: RefCell<Option<Rc<Toast>>> = const { RefCell::new(None) };
}

pub fn say(words: String) {
    show(Toast { words, undo: None });
}

pub fn offer_undo(words: String, undo: impl Fn() + 'static) {
    show(Toast { words, undo: Some(Box::new(undo)) });
}

fn show(toast: Toast) {
    let toast = Rc::new(toast);
    SHOWN.set(Some(toast.clone()));
    browser::announce(CHANGED);
    let expire = move || {
        if SHOWN.with_borrow(|shown| shown.as_ref().is_some_and(|shown| Rc::ptr_eq(shown, &toast)))
        {
            dismiss();
        }
    };
    set_timeout(expire, SHOWN_FOR);
}

/// Returns the current toast's text, and whether its action can be undone.
pub fn shown() -> Option<(String, bool)> {
    SHOWN.with_borrow(|shown| {
        shown.as_ref().map(|toast| (toast.words.clone(), toast.undo.is_some()))
    })
}

pub fn dismiss() {
    SHOWN.take();
    browser::announce(CHANGED);
}

pub fn undo() {
    let toast = SHOWN.take();
    dismiss();
    if let Some(undo) = toast.as_ref().and_then(|toast| toast.undo.as_ref()) {
        undo();
    }
}
