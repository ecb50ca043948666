//! Progress on standard error, as bars on a terminal and as lines in a log; and Ctrl-C.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use jobc::cluster::{Error, Target};

use crate::failure::INTERRUPTED;
use crate::terminal::{plain, say};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The first Ctrl-C lets a write that has gone out end, so that what was done is known.
pub fn catch_interrupt() {
    // Without a handler, Ctrl-C still ends the process.
    _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            say("\nWhatever Nomad was sent goes on.");
            std::process::exit(INTERRUPTED.into());
        }
    });
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

/// How far a group has come.
#[derive(PartialEq, Eq)]
pub struct Progress {
    pub group: String,
    pub done: u64,
    pub total: u64,
    /// What follows `1/3`.
    pub words: String,
}

impl Progress {
    fn line(&self) -> String {
        format!("  group {}: {}/{} {}", self.group, self.done, self.total, self.words)
    }
}

pub struct Console<'j> {
    target: &'j Target,
    /// What each line starts with, where several jobs share the screen.
    prefix: String,
    /// Hidden unless standard error is a terminal that can redraw.
    screen: MultiProgress,
    groups: BTreeMap<String, (ProgressBar, Option<Progress>)>,
}

impl<'j> Console<'j> {
    pub fn new(target: &'j Target) -> Console<'j> {
        Console {
            target,
            prefix: String::new(),
            screen: MultiProgress::new(),
            groups: BTreeMap::new(),
        }
    }

    /// Jobs that run at once cannot each redraw the screen, so they have no bars.
    pub fn among_others(target: &'j Target, has_bars: bool) -> Console<'j> {
        let screen = if has_bars {
            MultiProgress::new()
        } else {
            MultiProgress::with_draw_target(ProgressDrawTarget::hidden())
        };
        Console { prefix: format!("{}: ", target.id), screen, ..Console::new(target) }
    }

    pub fn is_alone(&self) -> bool {
        self.prefix.is_empty()
    }

    pub fn say(&self, line: &str) {
        self.screen.suspend(|| {
            say(&(self.prefix.clone()
                + &self.target.mask(if self.is_alone() { line } else { line.trim_start() })))
        });
    }

    /// Says why nothing moves during an outage.
    pub fn outage_listener(&self) -> impl Fn(&Error) + Send + Sync + 'static {
        let screen = self.screen.clone();
        move |error| screen.suspend(|| say(&format!("Still trying: {error}")))
    }

    pub fn show(&mut self, groups: Vec<Progress>) {
        let width = groups.iter().map(|progress| progress.group.chars().count()).max().unwrap_or(0);
        for progress in groups {
            let Progress { group, done, total, words } = &progress;
            let (bar, shown) = match self.groups.remove(group) {
                Some(known) => known,
                None => (self.new_bar(), None),
            };
            if !self.screen.is_hidden() {
                bar.set_prefix(plain(&format!("{:width$}", self.target.mask(group))));
                bar.set_length(*total);
                bar.set_position(*done);
                bar.set_message(words.clone());
            } else if shown.as_ref() != Some(&progress) {
                self.say(&progress.line());
            }
            self.groups.insert(group.clone(), (bar, Some(progress)));
        }
    }

    fn new_bar(&self) -> ProgressBar {
        if self.screen.is_hidden() {
            return ProgressBar::hidden();
        }
        let template = "  {prefix} [{bar:24.green}] {pos}/{len} {msg} {elapsed:.dim}";
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let bar = self.screen.add(ProgressBar::new(1).with_style(style.progress_chars("=> ")));
        bar.enable_steady_tick(Duration::from_millis(500));
        bar
    }

    /// Replaces the bars with lines that stay.
    pub fn finish(&mut self) {
        let groups = std::mem::take(&mut self.groups);
        if self.screen.is_hidden() {
            return;
        }
        groups.values().for_each(|(bar, _)| bar.finish_and_clear());
        for progress in groups.into_values().filter_map(|(_, shown)| shown) {
            self.say(&progress.line());
        }
    }
}
