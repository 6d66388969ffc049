//! A bound on work that a hostile or tangled scene could make quadratic.
//!
//! Work is counted in steps, never in time, so a scene is refused on every machine or on none.

use std::sync::atomic::{AtomicU64, Ordering};

/// A scene is past a stated limit of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the scene is past the limit of {} million {what}", limit / 1_000_000)]
pub struct TooMuchWork {
    /// What was counted.
    pub what: &'static str,
    /// How many are allowed.
    pub limit: u64,
}

/// A count that threads share.
#[derive(Debug)]
pub(crate) struct Budget {
    refusal: TooMuchWork,
    spent: AtomicU64,
}

impl Budget {
    pub const fn new(limit: u64, what: &'static str) -> Self {
        Self { refusal: TooMuchWork { what, limit }, spent: AtomicU64::new(0) }
    }

    pub fn spend(&self, steps: usize) -> Result<(), TooMuchWork> {
        let spent = self.spent.fetch_add(steps as u64, Ordering::Relaxed) + steps as u64;
        if spent <= self.refusal.limit { Ok(()) } else { Err(self.refusal) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_refused_just_past_the_limit_and_the_message_names_it() {
        let budget = Budget::new(2_000_000, "steps");
        assert_eq!(budget.spend(2_000_000), Ok(()));
        assert_eq!(
            budget.spend(1).unwrap_err().to_string(),
            "the scene is past the limit of 2 million steps"
        );
    }
}
