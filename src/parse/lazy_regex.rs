//! A regex that is compiled when it is first used, and for an ASCII line without the rest of Unicode.
//!
//! Compiling every built-in pattern whole takes longer than twenty games do.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::PatternID;
use regex_automata::meta::{self, Regex};
use regex_automata::util::captures::Captures as Slots;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Capture, Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};

/// With a cap on their number, this keeps a dialect's compiled patterns well under a gigabyte.
const MOST_COMPILED_BYTES: usize = 2 << 20;

/// It ignores case. One that does not compile matches nothing, so a pattern from outside needs [`Self::check`].
#[derive(Debug)]
pub(super) struct LazyRegex {
    pattern: Cow<'static, str>,
    for_ascii: OnceLock<Result<Regex, String>>,
    for_any: OnceLock<Result<Regex, String>>,
}

pub(super) struct Captures<'a> {
    text: &'a str,
    slots: Slots,
}

#[derive(Clone, Copy)]
pub(super) struct Match<'a> {
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
}

impl LazyRegex {
    pub const fn new(pattern: Cow<'static, str>) -> Self {
        Self { pattern, for_ascii: OnceLock::new(), for_any: OnceLock::new() }
    }

    pub fn check(&self) -> Result<(), String> {
        self.compiled(false).as_ref().map(drop).map_err(Clone::clone)
    }

    /// Compiles it for ASCII now.
    pub fn prepare(&self) {
        self.compiled(true);
    }

    pub fn group_names(&self) -> impl Iterator<Item = &str> {
        self.compiled(false).iter().flat_map(|regex| regex.group_info().pattern_names(PatternID::ZERO).flatten())
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.compiled(text.is_ascii()).as_ref().is_ok_and(|regex| regex.is_match(text))
    }

    pub fn spans<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.compiled(text.is_ascii()).iter().flat_map(move |regex| regex.find_iter(text)).map(|found| found.range())
    }

    pub fn captures<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Captures<'a>> + 'a {
        let all = self.compiled(text.is_ascii()).iter().flat_map(move |regex| regex.captures_iter(text));
        all.map(move |slots| Captures { text, slots })
    }

    fn compiled(&self, is_ascii: bool) -> &Result<Regex, String> {
        let compile = || {
            let hir = ParserBuilder::new().case_insensitive(true).build().parse(&self.pattern).map_err(|error| {
                format!("bad regex: {}", error.to_string().lines().last().unwrap_or("").trim_start_matches("error: "))
            })?;
            // These three pay only on long texts, and a line is short.
            let engines = meta::Config::new().auto_prefilter(false).onepass(false).dfa(false);
            let mut builder = Regex::builder();
            builder.configure(engines.nfa_size_limit(Some(MOST_COMPILED_BYTES)));
            let too_large = |_| format!("too large; the limit is {} MiB once compiled", MOST_COMPILED_BYTES >> 20);
            builder.build_from_hir(&if is_ascii { within_ascii(hir) } else { hir }).map_err(too_large)
        };
        if is_ascii { &self.for_ascii } else { &self.for_any }.get_or_init(compile)
    }
}

/// What matches ASCII text just as `pattern` does.
fn within_ascii(pattern: Hir) -> Hir {
    match pattern.into_kind() {
        HirKind::Empty => Hir::empty(),
        HirKind::Literal(text) if text.0.is_ascii() => Hir::literal(text.0),
        HirKind::Literal(_) => Hir::fail(),
        HirKind::Class(Class::Unicode(mut class)) => {
            class.intersect(&ClassUnicode::new([ClassUnicodeRange::new('\0', '\x7f')]));
            Hir::class(Class::Unicode(class))
        }
        HirKind::Class(bytes) => Hir::class(bytes),
        HirKind::Look(Look::WordUnicode) => Hir::look(Look::WordAscii),
        HirKind::Look(look) => Hir::look(look),
        HirKind::Repetition(mut repeated) => {
            *repeated.sub = within_ascii(*repeated.sub);
            Hir::repetition(repeated)
        }
        HirKind::Capture(group) => Hir::capture(Capture { sub: Box::new(within_ascii(*group.sub)), ..group }),
        HirKind::Concat(parts) => Hir::concat(parts.into_iter().map(within_ascii).collect()),
        HirKind::Alternation(any) => Hir::alternation(any.into_iter().map(within_ascii).collect()),
    }
}

impl<'a> Captures<'a> {
    pub fn whole(&self) -> Match<'a> {
        self.get(0).unwrap_or(Match { text: "", start: 0, end: 0 })
    }

    pub fn get(&self, group: usize) -> Option<Match<'a>> {
        self.slots.get_group(group).map(|span| Match { text: &self.text[span], start: span.start, end: span.end })
    }

    pub fn name(&self, group: &str) -> Option<Match<'a>> {
        self.get(self.slots.group_info().to_index(PatternID::ZERO, group)?)
    }
}

impl Match<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PATTERNS: [&str; 5] = [
        r"\b(?<who>\w+) (?:взял|takes) (?<take>\d+)\b",
        r"(é)|(?<take>[0-9]+) *(?:個|k\B)|(\pL{2})",
        r"^(?<take>[^\pL0-9]+)(?-i:[Oo]|ø)*$",
        r"(?:(?<take>ß+)|s)?t.?\s",
        r"(?-u:\w)\b{end}(?<take>.*?)\u{212a}",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn it_finds_what_the_whole_regex_does(pattern in 0..PATTERNS.len(), text in "( |takes |[kKsStOo|é1ß]){0,9}") {
            let lazy = LazyRegex::new(PATTERNS[pattern].into());
            let whole = regex::Regex::new(&format!("(?i){}", PATTERNS[pattern])).unwrap();
            let found = lazy.captures(&text).map(|it| (it.whole().range(), it.name("take").map(Match::range)));
            let wanted = whole.captures_iter(&text).map(|it| (it.get_match().range(), it.name("take").map(|it| it.range())));
            prop_assert_eq!(found.collect::<Vec<_>>(), wanted.collect::<Vec<_>>());
        }
    }
}
