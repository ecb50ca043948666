//! The requests that have no answer yet. Each takes an evaluation's memory, so only a few run at once.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lsp_server::{ErrorCode, Request, RequestId, Response, ResponseError};

use super::requests::{Answer, refuse};

/// Two, so that one slow request does not hold up the rest.
const MOST_RUNNING: usize = 2;
const MOST_WAITING: usize = 10_000;

#[derive(Default)]
pub struct Queue {
    waiting: VecDeque<Request>,
    running: Vec<Running>,
}

struct Running {
    request: Request,
    cancelled: Arc<AtomicBool>,
    /// Once it is cancelled, the answer that it gets, since its result may be incomplete.
    refusal: Option<ResponseError>,
}

impl Queue {
    /// Gives the answer if there is no room.
    pub fn add(&mut self, request: Request) -> Option<Response> {
        if self.waiting.len() < MOST_WAITING {
            self.waiting.push_back(request);
            return None;
        }
        let reason = format!("{MOST_WAITING} requests are waiting already");
        Some(Response::new_err(request.id, ErrorCode::RequestFailed as i32, reason))
    }

    /// The oldest request that is ready, with the flag that cancels it, unless enough are running.
    pub fn start(
        &mut self,
        is_ready: impl Fn(&Request) -> bool,
    ) -> Option<(Request, Arc<AtomicBool>)> {
        if self.running.len() == MOST_RUNNING {
            return None;
        }
        let request = self.waiting.remove(self.waiting.iter().position(is_ready)?)?;
        let cancelled = Arc::<AtomicBool>::default();
        let running =
            Running { request: request.clone(), cancelled: cancelled.clone(), refusal: None };
        self.running.push(running);
        Some((request, cancelled))
    }

    pub fn finish(&mut self, id: RequestId, answer: Answer) -> Response {
        let index = self.running.iter().position(|it| it.request.id == id);
        let refusal = index.and_then(|index| self.running.remove(index).refusal);
        Response { id, response_result: refusal.map_or(answer, Err) }
    }

    /// Gives the answers to those that were waiting. One that is running is answered when it stops.
    pub fn cancel(
        &mut self,
        code: ErrorCode,
        reason: &str,
        is_meant: impl Fn(&Request) -> bool,
    ) -> Vec<Response> {
        for running in self.running.iter_mut().filter(|it| is_meant(&it.request)) {
            running.cancelled.store(true, Ordering::Relaxed);
            running.refusal.get_or_insert_with(|| refuse(code, reason));
        }
        let (meant, others): (VecDeque<_>, _) = self.waiting.drain(..).partition(is_meant);
        self.waiting = others;
        let refused = |it: Request| Response::new_err(it.id, code as i32, reason.to_owned());
        meant.into_iter().map(refused).collect()
    }
}
