//! Level files: whatever opens must save to a text that opens and saves the same.
#![no_main]

use ttang::level::LevelDraft;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let draft = match LevelDraft::parse(text) {
        Ok(draft) => draft,
        Err(problems) => return assert!(!problems.to_string().is_empty()),
    };
    let saved = draft.to_json();
    let reopened = LevelDraft::parse(&saved).expect("a saved level opens");
    assert_eq!(reopened.to_json(), saved);
    assert_eq!(reopened.validate().is_ok(), draft.problems().is_empty());
});
