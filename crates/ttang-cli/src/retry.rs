//! Renames again while another program has the target open.

use std::io;
use std::time::Duration;

use crate::system;

/// The waits between tries at a rename, in milliseconds. A virus scanner or a viewer lets go of a file within these.
pub const PAUSES: [u64; 8] = [10, 20, 40, 80, 150, 300, 600, 800];

/// Tries again after each pause, while the failure is one that may pass. A failed attempt hands its file back.
pub fn retry<Item>(
    mut file: Item,
    pauses: &[u64],
    may_pass: fn(&io::Error) -> bool,
    mut attempt: impl FnMut(Item) -> Result<(), (Item, io::Error)>,
) -> io::Result<()> {
    let mut pauses = pauses.iter();
    loop {
        let Err((returned, error)) = attempt(file) else { return Ok(()) };
        if !may_pass(&error) {
            return Err(error);
        }
        let Some(&pause) = pauses.next() else {
            return Err(io::Error::new(error.kind(), format!("{error}; another program may have it open")));
        };
        system::sleep(Duration::from_millis(pause));
        file = returned;
    }
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind;

    use super::*;

    /// The number of tries and the outcome, for a rename that fails so many times.
    fn rename(failures: usize, kind: ErrorKind) -> (usize, Result<(), String>) {
        let mut tries = 0;
        let is_busy = |error: &io::Error| error.kind() == ErrorKind::ResourceBusy;
        let outcome = retry((), &[0; 3], is_busy, |()| {
            tries += 1;
            if tries > failures { Ok(()) } else { Err(((), io::Error::new(kind, "no"))) }
        });
        (tries, outcome.map_err(|error| error.to_string()))
    }

    #[test]
    fn a_rename_is_tried_again_only_while_the_file_is_held_open() {
        assert_eq!(rename(3, ErrorKind::ResourceBusy), (4, Ok(())));
        assert_eq!(rename(9, ErrorKind::ResourceBusy), (4, Err("no; another program may have it open".into())));
        assert_eq!(rename(9, ErrorKind::StorageFull), (1, Err("no".into())));
    }
}
