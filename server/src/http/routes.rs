//! A router that meters its routes, and knows them, so that a test can insist on trying each.

use std::sync::Arc;

use axum::{
    Router,
    extract::{FromRef, Request, State},
    handler::Handler,
    http::Method,
    response::Response,
    routing::{MethodFilter, on},
};
use futures::{FutureExt, future::BoxFuture};

use super::{
    failure::Failure,
    reception::{Anyone, Reception},
};

/// A handler without its type. With that, the compiler proves the handler's whole future `Send`
/// again for each of axum's wrappers, which adds half a minute to each build.
#[derive(Clone)]
struct Erased<S>(Arc<dyn Fn(Request, S) -> BoxFuture<'static, Response> + Send + Sync>);

impl<S: 'static> Erased<S> {
    fn new<T: 'static>(handler: impl Handler<T, S>) -> Self {
        Self(Arc::new(move |request, state| handler.clone().call(request, state).boxed()))
    }
}

impl<S: Clone + 'static> Handler<Self, S> for Erased<S> {
    type Future = BoxFuture<'static, Response>;

    fn call(self, request: Request, state: S) -> Self::Future {
        self.0(request, state)
    }
}

pub struct Routes<S> {
    pub router: Router<S>,
    pub list: Vec<(Method, &'static str)>,
}

impl<S: Clone + Send + Sync + 'static> Default for Routes<S> {
    fn default() -> Self {
        Self { router: Router::new(), list: Vec::new() }
    }
}

impl<S: Clone + Send + Sync + 'static> Routes<S> {
    /// The handler runs at its viewer's cost, in its turn. It must not wait on the network.
    pub fn get<T: 'static>(self, path: &'static str, handler: impl Handler<T, S>) -> Self
    where
        Arc<Reception>: FromRef<S>,
    {
        self.metered(path, Erased::new(handler))
    }

    fn metered(self, path: &'static str, handler: Erased<S>) -> Self
    where
        Arc<Reception>: FromRef<S>,
    {
        let metered =
            async move |State(state): State<S>, Anyone(viewer): Anyone, request: Request| {
                let reception = Arc::<Reception>::from_ref(&state);
                let answer =
                    reception.services.base.cost.run(viewer, handler.call(request, state)).await;
                answer.map_err(Failure::from)
            };
        self.on(Method::GET, path, metered)
    }

    /// For a handler that costs next to nothing, or that pays through the cache or [`service::Base::cost`] itself.
    pub fn get_unmetered<T: 'static>(
        self,
        path: &'static str,
        handler: impl Handler<T, S>,
    ) -> Self {
        self.on(Method::GET, path, handler)
    }

    pub fn post<T: 'static>(self, path: &'static str, handler: impl Handler<T, S>) -> Self {
        self.on(Method::POST, path, handler)
    }

    pub fn on<T: 'static>(
        mut self,
        method: Method,
        path: &'static str,
        handler: impl Handler<T, S>,
    ) -> Self {
        let filter = MethodFilter::try_from(method.clone()).unwrap_or(MethodFilter::GET);
        self.list.push((method, path));
        Self { router: self.router.route(path, on(filter, Erased::new(handler))), ..self }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.list.extend(other.list);
        Self { router: self.router.merge(other.router), ..self }
    }

    /// For layers and fallbacks.
    pub fn with(self, change: impl FnOnce(Router<S>) -> Router<S>) -> Self {
        Self { router: change(self.router), ..self }
    }
}
