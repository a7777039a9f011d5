//! A router that gives each route its middleware. It also lists its routes, so that a test can
//! check that each one is tested.

use std::sync::Arc;

use axum::{
    Router,
    extract::{FromRef, Request},
    handler::Handler,
    http::Method,
    middleware::from_fn_with_state,
    response::Response,
    routing::{MethodFilter, on},
};
use futures::{FutureExt, future::BoxFuture};

use super::{
    admission::admit,
    cache::{Cache, serve_if_ready, serve_or_keep},
    context::WebContext,
};

/// A type-erased handler. Without the erasure, the compiler proves the handler's whole future
/// `Send` again for each of axum's wrappers, which adds half a minute to each build.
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
    state: S,
    pub router: Router<S>,
    pub list: Vec<(Method, &'static str)>,
}

impl<S: Clone + Send + Sync + 'static> Routes<S>
where
    Arc<WebContext>: FromRef<S>,
    Arc<Cache>: FromRef<S>,
{
    pub fn new(state: &S) -> Self {
        Self { state: state.clone(), router: Router::new(), list: Vec::new() }
    }

    pub fn get<T: 'static>(self, path: &'static str, handler: impl Handler<T, S>) -> Self {
        self.on(Method::GET, path, handler)
    }

    pub fn post<T: 'static>(self, path: &'static str, handler: impl Handler<T, S>) -> Self {
        self.on(Method::POST, path, handler)
    }

    /// Adds a route whose handler is expensive, and so waits its turn in the line.
    pub fn on<T: 'static>(
        self,
        method: Method,
        path: &'static str,
        handler: impl Handler<T, S>,
    ) -> Self {
        let admitted = self.admitted(Erased::new(handler));
        self.cheap(method, path, admitted)
    }

    /// Adds a cached route. The handler may return a [`Cacheable`](super::cache::Cacheable), and
    /// waits its turn in the line when no cached answer is ready.
    pub fn cached<T: 'static>(self, path: &'static str, handler: impl Handler<T, S>) -> Self {
        let cached = self.behind_the_cache(Erased::new(handler));
        self.cheap(Method::GET, path, cached)
    }

    pub fn cached_fallback<T: 'static>(self, handler: impl Handler<T, S>) -> Self {
        let cached = self.behind_the_cache(Erased::new(handler));
        self.with(|router| router.fallback(cached))
    }

    /// Adds a route that skips the line, for a handler that costs next to nothing or has limits of
    /// its own.
    pub fn cheap<T: 'static>(
        mut self,
        method: Method,
        path: &'static str,
        handler: impl Handler<T, S>,
    ) -> Self {
        let filter = MethodFilter::try_from(method.clone()).unwrap_or(MethodFilter::GET);
        self.list.push((method, path));
        self.with(|router| router.route(path, on(filter, handler)))
    }

    fn admitted(&self, handler: Erased<S>) -> Erased<S> {
        Erased::new(handler.layer(from_fn_with_state(self.state.clone(), admit)))
    }

    fn behind_the_cache(&self, handler: Erased<S>) -> Erased<S> {
        let cache = Arc::<Cache>::from_ref(&self.state);
        let keeping = Erased::new(handler.layer(from_fn_with_state(cache.clone(), serve_or_keep)));
        Erased::new(self.admitted(keeping).layer(from_fn_with_state(cache, serve_if_ready)))
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.list.extend(other.list);
        self.with(|router| router.merge(other.router))
    }

    /// Changes the underlying router, for example to add a layer.
    pub fn with(self, change: impl FnOnce(Router<S>) -> Router<S>) -> Self {
        Self { router: change(self.router), ..self }
    }
}
