//! Tells a running game when a file is saved, by whatever program.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};

use super::conditions::tag_of;
use super::folder::Folder;

/// Looking at one file works on every file system, and with editors that save by renaming; notifications do not.
const INTERVAL: Duration = Duration::from_millis(100);

/// The coarsest timestamps in use (FAT). A file this young can change again and keep its time.
const TIMESTAMP_STEP: Duration = Duration::from_secs(2);

/// A `change` event with the file's ETag, at once and then whenever its bytes differ.
pub fn changes(folder: Arc<Folder>, path: String) -> impl IntoResponse {
    let watcher = Watcher { folder, path, look: None, settled: false, tag: String::new() };
    let events = futures_util::stream::unfold(watcher, |mut watcher| async move {
        while !tokio::task::block_in_place(|| watcher.has_changed()) {
            tokio::time::sleep(INTERVAL).await;
        }
        Some((Ok::<_, Infallible>(Event::default().event("change").data(&watcher.tag)), watcher))
    });
    Sse::new(events).keep_alive(KeepAlive::default())
}

struct Watcher {
    folder: Arc<Folder>,
    path: String,
    /// The file's size and time when last seen.
    look: Option<(u64, SystemTime)>,
    /// Whether the same `look` now proves the same bytes.
    settled: bool,
    tag: String,
}

impl Watcher {
    fn has_changed(&mut self) -> bool {
        let metadata = self.folder.locate(&self.path).ok().and_then(|file| file.metadata().ok());
        let look = metadata.and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?)));
        let steady = std::mem::replace(&mut self.look, look) == look;
        if steady && self.settled {
            return false;
        }
        self.settled = steady
            && look.is_some_and(|(_, time)| time.elapsed().unwrap_or_else(|ahead| ahead.duration()) > TIMESTAMP_STEP);
        // A program that writes in place may be half way through, so a change must hold still for one interval.
        if !steady && !self.tag.is_empty() {
            return false;
        }
        self.folder.read(&self.path).is_ok_and(|bytes| std::mem::replace(&mut self.tag, tag_of(&bytes)) != self.tag)
    }
}
