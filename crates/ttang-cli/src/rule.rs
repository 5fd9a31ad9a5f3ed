//! A collision rule on the command line, for `import` and `render --overlay`.

use anyhow::{Result, anyhow, bail};
use ttang_formats::{CollisionRule, Document};

use crate::text::complain;

pub const HEADING: &str = "Collision (rules add up and may be repeated; with none, the one that the map clearly means)";

/// All of a rule but `--layer`, which each command describes in its own way.
#[derive(Default, PartialEq, clap::Args)]
#[group(id = "rule")]
#[command(next_help_heading = HEADING)]
pub struct Options {
    /// Tiles with this property are walls; class=NAME matches a tile's class
    #[arg(long, value_name = "NAME[=VALUE]")]
    property: Vec<String>,
    /// Tiles' collision shapes are walls
    #[arg(long)]
    shapes: bool,
    /// Tiles' collision shapes of this class are walls
    #[arg(long, value_name = "NAME")]
    shape_class: Vec<String>,
    /// The shapes on this object layer are walls, or only those of these classes or names
    #[arg(long, value_name = "LAYER[=CLASS,...]")]
    objects: Vec<String>,
    /// These values of an LDtk IntGrid are walls, or all of them; ramp:7 makes a value that half cell
    #[arg(long, value_name = "LAYER[=VALUE,...]", alias = "intgrid")]
    int_grid: Vec<String>,
    /// Look for --property and --shapes on this layer only
    #[arg(long, value_name = "NAME")]
    on: Vec<String>,
    /// Only this is open. RULE is one of the flags above as KIND:NAME, or several joined by +, such as property:walkable
    /// or layer:Roads+shapes. For a mask picture: light, dark, opaque or clear [default: clear if any is, else light]
    #[arg(long, value_name = "RULE")]
    pub floor: Vec<String>,
    /// One-way platforms, or none; +side:left, right or bottom makes a ledge [default: guessed by name]
    #[arg(long, value_name = "RULE")]
    one_way: Vec<String>,
    /// Ladders, or none [default: guessed by name]
    #[arg(long, value_name = "RULE")]
    climb: Vec<String>,
    /// Walls that sight passes
    #[arg(long, value_name = "RULE")]
    see_through: Vec<String>,
    /// What stops sight, wall or not
    #[arg(long, value_name = "RULE")]
    opaque: Vec<String>,
    /// The tile property that holds costs, or the cost of an IntGrid value or a tile's id or class
    #[arg(long, value_name = "NAME[=COST]")]
    cost: Vec<String>,
}

impl Options {
    /// Whether anything but `--floor` is given.
    pub fn is_for_maps(&self) -> bool {
        *self != Self { floor: self.floor.clone(), ..Self::default() }
    }

    /// The rule with its guesses, whose warnings it prints, and a line that says what it is and how to ask for it.
    pub fn rule(&self, layer: &[String], document: &Document) -> Result<(CollisionRule, String)> {
        let parts = |texts: &[String]| {
            texts.iter().filter(|text| *text != "none").map(|text| part(text)).collect::<Result<Vec<_>>>()
        };
        let given = CollisionRule {
            layer: layer.to_vec(),
            property: self.property.clone(),
            shapes: self.shapes,
            shape_class: self.shape_class.clone(),
            objects: self.objects.clone(),
            int_grid: self.int_grid.clone(),
            on: self.on.clone(),
            floor: parts(&self.floor)?,
            one_way: Some(parts(&self.one_way)?).filter(|_| !self.one_way.is_empty()),
            climb: Some(parts(&self.climb)?).filter(|_| !self.climb.is_empty()),
            see_through: parts(&self.see_through)?,
            opaque: parts(&self.opaque)?,
            side: None,
            cost: self.cost.clone(),
        };
        let (rule, warnings) = document.complete_rule(&given).map_err(|error| {
            let candidates = &error.candidates;
            let width = candidates.iter().map(|rule| flags(rule).chars().count()).max().unwrap_or(0);
            let lines: String = candidates.iter().map(|rule| format!("\n  {:width$}  {rule}", flags(rule))).collect();
            let advice =
                if lines.is_empty() { ", and it has no layers that could be" } else { "; give one or more of these:" };
            anyhow!("{}: {error}{advice}{lines}", document.path)
        })?;
        warnings.iter().for_each(|warning| complain(format!("warning: {warning}")));
        let line = match (given.is_empty(), rule.is_empty()) {
            (_, true) => format!("walls: none ({})", flags(&rule)),
            (true, _) => format!("walls: {rule} (the only rule found; {})", flags(&rule)),
            _ => format!("walls: {rule} ({})", flags(&rule)),
        };
        Ok((rule, line))
    }
}

const KINDS: [&str; 6] = ["layer", "property", "shape-class", "objects", "int-grid", "on"];

/// The names of each of [`KINDS`].
fn lists(rule: &mut CollisionRule) -> [&mut Vec<String>; 6] {
    let CollisionRule { layer, property, shape_class, objects, int_grid, on, .. } = rule;
    [layer, property, shape_class, objects, int_grid, on]
}

/// Reads `layer:Platforms+shapes`. A `+` that no kind follows is part of a name.
fn part(text: &str) -> Result<CollisionRule> {
    let (mut rule, mut last) = (CollisionRule::default(), None);
    for piece in text.split('+') {
        let (kind, name) = piece.split_once(':').unwrap_or((piece, ""));
        match (KINDS.iter().position(|&own| own == kind), last) {
            (Some(nth), _) if !name.is_empty() => {
                lists(&mut rule)[nth].push(name.into());
                last = Some(nth);
            }
            _ if piece == "shapes" => rule.shapes = true,
            _ if kind == "side" => rule.side = Some(name.into()),
            (_, Some(nth)) => {
                lists(&mut rule)[nth].last_mut().into_iter().for_each(|name| *name = format!("{name}+{piece}"))
            }
            _ => {
                bail!("\"{text}\" is not a rule; write KIND:NAME, where KIND is {}, or shapes alone", KINDS.join(", "))
            }
        }
    }
    Ok(rule)
}

/// The rule as a shell would take it.
fn flags(rule: &CollisionRule) -> String {
    let quote = |name: &str| match name.chars().all(|letter| letter.is_alphanumeric() || "_=,:./+-".contains(letter)) {
        true if name.starts_with(|letter| letter != '-') => name.to_owned(),
        _ => format!("'{}'", name.replace('\'', r"'\''")),
    };
    let pieces = |rule: &CollisionRule, join: &dyn Fn(&str, &str) -> String, shapes: &str| -> Vec<String> {
        let mut rule = rule.clone();
        let named = KINDS.into_iter().zip(lists(&mut rule));
        let named: Vec<_> = named.flat_map(|(kind, names)| names.iter().map(move |name| join(kind, name))).collect();
        named
            .into_iter()
            .chain(rule.shapes.then(|| shapes.into()))
            .chain(rule.side.map(|side| join("side", &side)))
            .collect()
    };
    let flag = |kind: &str, name: &str| format!("--{kind} {}", quote(name));
    let mut all = pieces(rule, &flag, "--shapes");
    let [one_way, climb] = [&rule.one_way, &rule.climb].map(|parts| parts.as_deref().unwrap_or_default());
    for (kind, parts) in [
        ("floor", &*rule.floor),
        ("one-way", one_way),
        ("climb", climb),
        ("see-through", &rule.see_through),
        ("opaque", &rule.opaque),
    ] {
        all.extend(
            parts
                .iter()
                .map(|part| flag(kind, &pieces(part, &|kind, name| format!("{kind}:{name}"), "shapes").join("+"))),
        );
    }
    all.extend(rule.cost.iter().map(|cost| flag("cost", cost)));
    all.join(" ")
}
