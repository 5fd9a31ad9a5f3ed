use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// A bar on the terminal, once the work has taken long enough to want one.
pub struct Progress {
    started: Instant,
    rows: u64,
    done: u64,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(rows: u32) -> Self {
        Self { started: Instant::now(), rows: rows.into(), done: 0, bar: None }
    }

    pub fn advance(&mut self, rows: u64) {
        self.done += rows;
        if self.started.elapsed() > Duration::from_millis(250) {
            let style =
                || ProgressStyle::with_template("{wide_bar} {percent:>3}% {eta}").expect("the template is valid");
            self.bar.get_or_insert_with(|| ProgressBar::new(self.rows).with_style(style())).set_position(self.done);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
