//! What the names of layers, classes, properties and IntGrid values suggest.

use ttang::collision::Mark;
use ttang::grid::Side;

/// Words that a name for walls holds.
const WALL_WORDS: [&str; 11] =
    ["collision", "collide", "colision", "block", "solid", "wall", "obstacle", "impassable", "충돌", "벽", "장애물"];

/// Words that a name for the opposite holds.
const WALKABLE_WORDS: [&str; 4] = ["walkable", "passable", "traversable", "통과가능"];

/// Words that turn a name into its opposite.
const NEGATIONS: [&str; 3] = ["no", "non", "not"];

/// Words for what is only drawn.
const DECOR_WORDS: [&str; 9] =
    ["deco", "decor", "decoration", "decorative", "shadow", "background", "bg", "detail", "장식"];

/// Words for what lies under or over the player.
const SCENERY_WORDS: [&str; 9] = ["floor", "sky", "grass", "above", "over", "foreground", "fringe", "바닥", "배경"];

/// What the walls of a collision layer are made of.
const MATTER_WORDS: [&str; 7] = ["dirt", "stone", "rock", "brick", "metal", "wood", "earth"];

/// Some games walk on these, and some do not.
const LIQUID_WORDS: [&str; 4] = ["water", "lava", "물", "용암"];

/// Words for platforms that the game makes itself.
const MOVING_WORDS: [&str; 4] = ["moving", "location", "spawn", "path"];

/// Each is one word, or two run together.
const ONE_WAY_WORDS: [&str; 7] =
    ["oneway", "jumpthrough", "jumpthru", "dropthrough", "passthrough", "semisolid", "일방통행"];
const PLATFORM_WORDS: [&str; 2] = ["platform", "발판"];
const LADDER_WORDS: [&str; 4] = ["ladder", "climb", "climbable", "사다리"];

/// The words for each of [`Side::ALL`].
const SIDE_WORDS: [[&str; 2]; 4] = [["top", "up"], ["right", "right"], ["bottom", "down"], ["left", "left"]];

/// What a name says of ground that is not plain wall.
#[derive(Clone, Copy, PartialEq)]
pub struct Spelling {
    pub mark: Mark,
    /// False for "platform", which is also what solid ground is called.
    pub is_sure: bool,
}

/// A side is the one that stops a body, as in Phaser's `collideUp` and Grid Engine's `ge_collide_up`.
pub fn spelling(name: &str) -> Option<Spelling> {
    let words = words(name);
    let has = |wanted: &[&str]| holds(&words, wanted);
    if has(&NEGATIONS) || has(&DECOR_WORDS) || has(&MOVING_WORDS) {
        return None;
    }
    let (sides, is_wall) = (sides(&words), words.iter().any(|word| is_wall_word(word)));
    let is_sided = sides.len() == 1 && words.iter().any(|word| word.starts_with("colli"));
    let mark = Mark::OneWay(sides.first().copied().unwrap_or(Side::Top));
    if has(&ONE_WAY_WORDS) || is_sided {
        Some(Spelling { mark, is_sure: true })
    } else if has(&LADDER_WORDS) {
        Some(Spelling { mark: Mark::Climb, is_sure: true })
    } else {
        (has(&PLATFORM_WORDS) && !is_wall).then_some(Spelling { mark: Mark::OneWay(Side::Top), is_sure: false })
    }
}

/// The same for a layer, where "Collision top" is a storey and not a side.
pub fn layer_spelling(name: &str) -> Option<Spelling> {
    spelling(name).filter(|_| {
        has_word(name, &ONE_WAY_WORDS)
            || !words(name).iter().any(|word| word.starts_with("colli"))
            || sides(&words(name)).is_empty()
    })
}

/// The side that a text names, if it is only that.
pub fn side_named(text: &str) -> Option<Side> {
    Some(words(text)).filter(|words| words.len() == 1).and_then(|words| sides(&words).first().copied())
}

/// Whole words only, so that "Wallpaper" is none.
pub fn is_wall(name: &str) -> bool {
    words(name).iter().any(|word| is_wall_word(word))
        && !has_word(name, &NEGATIONS)
        && !has_word(name, &DECOR_WORDS)
        && layer_spelling(name).is_none()
}

/// Whether a property's name is that of a wall on every side.
pub fn is_wall_property(name: &str) -> bool {
    is_wall(name) && sides(&words(name)).is_empty()
}

pub fn is_walkable(name: &str) -> bool {
    has_word(name, &WALKABLE_WORDS) && !has_word(name, &NEGATIONS)
}

pub fn is_scenery(name: &str) -> bool {
    has_word(name, &DECOR_WORDS) || has_word(name, &SCENERY_WORDS) || layer_spelling(name).is_some()
}

pub fn is_liquid(name: &str) -> bool {
    has_word(name, &LIQUID_WORDS)
}

pub fn is_matter(name: &str) -> bool {
    has_word(name, &MATTER_WORDS)
}

/// Plurals count, and so do two words that together make one.
pub fn has_word(name: &str, wanted: &[&str]) -> bool {
    holds(&words(name), wanted)
}

fn holds(words: &[String], wanted: &[&str]) -> bool {
    let is_wanted =
        |word: &str| wanted.contains(&word) || word.strip_suffix('s').is_some_and(|word| wanted.contains(&word));
    words.iter().any(|word| is_wanted(word)) || words.windows(2).any(|pair| is_wanted(&pair.concat()))
}

fn sides(words: &[String]) -> Vec<Side> {
    Side::ALL.into_iter().filter(|&side| holds(words, &SIDE_WORDS[side as usize])).collect()
}

fn is_wall_word(word: &str) -> bool {
    let mut endings = WALL_WORDS.iter().filter_map(|stem| word.strip_prefix(stem));
    word.starts_with("collid")
        || endings.any(|ending| !ending.is_ascii() || ["", "s", "ed", "ing", "er", "ers"].contains(&ending))
}

/// In lower case. Camel case parts words too.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
