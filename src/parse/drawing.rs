//! Counts the things in a drawing of one heap.

pub(crate) const GLYPH_LETTERS: &str = "oOIXxil";
pub(crate) const BARS: [char; 4] = ['|', '│', '║', '┃'];
/// What the view makes of a coloured blank.
pub(crate) const BLOCK: char = '█';
/// What programs leave where a thing was taken.
const HOLES: [char; 3] = ['.', '_', '·'];
/// More kinds of character than this make an ornament, not a pile.
const MOST_GLYPHS: usize = 6;

/// Some things in a row, and the text after them. An empty one has no glyph.
#[derive(Clone, Copy)]
pub(crate) struct Drawing<'a> {
    pub glyph: &'a str,
    pub size: u32,
    pub rest: &'a str,
}

impl<'a> Drawing<'a> {
    /// The drawing with which a text begins.
    pub fn at(text: &'a str) -> Self {
        let skip = |text: &'a str| text.trim_start_matches(|c: char| is_padding(c) || HOLES.contains(&c));
        let mut rest = skip(text);
        let (glyph, mut size) = (glyph_at(rest), 0u32);
        while !glyph.is_empty() {
            let after = rest.trim_start_matches(glyph);
            let runs_on = glyph.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
            if after.len() == rest.len() || runs_on {
                break;
            }
            size = size.saturating_add(((rest.len() - after.len()) / glyph.len()) as u32);
            rest = skip(after);
        }
        Self { glyph: if size == 0 { "" } else { glyph }, size, rest }
    }

    /// Whether nothing follows but, perhaps, its size in digits.
    pub fn is_alone(&self) -> bool {
        let note = self.rest.trim_matches(|c: char| c.is_whitespace() || "()[]=".contains(c));
        note.is_empty() || note.parse() == Ok(self.size)
    }
}

/// Lines whose blocks are all equally wide, with each block as one character.
pub(crate) struct Tiles {
    pub lines: Vec<String>,
    /// Some row has several, so a block is one thing and not a bar as long as its heap.
    pub stand_apart: bool,
}

impl Tiles {
    pub fn of(lines: &[&str]) -> Option<Self> {
        let blocks = |line: &str| {
            line.split(|c| c != BLOCK).filter(|run| !run.is_empty()).map(str::to_owned).collect::<Vec<_>>()
        };
        let rows: Vec<_> = lines.iter().filter(|line| line.contains(BLOCK)).map(|line| blocks(line)).collect();
        let tile = rows.first()?.first().filter(|tile| tile.chars().count() > 1)?;
        rows.iter().flatten().all(|block| block == tile).then(|| Self {
            lines: lines.iter().map(|line| line.replace(tile, &BLOCK.to_string())).collect(),
            stand_apart: rows.iter().any(|row| row.len() > 1),
        })
    }
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '\'' | '\u{fe0f}')
}

/// The piece that repeats at the start of a text: one character, or a few such as `[]`.
fn glyph_at(text: &str) -> &str {
    let is_mark = |c: char| !c.is_alphanumeric() && !is_padding(c) && !HOLES.contains(&c) && !":?\"".contains(c);
    let Some(first) = text.chars().next() else { return "" };
    if !is_mark(first) {
        return if GLYPH_LETTERS.contains(first) || matches!(first, '0' | '1') { &text[..1] } else { "" };
    }
    let (chunk, after) = text.split_at(text.find(|c| !is_mark(c) && !matches!(c, 'o' | 'O')).unwrap_or(text.len()));
    let chunk = if after.starts_with(char::is_alphanumeric) { chunk.trim_end_matches(['(', '[']) } else { chunk };
    let pieces = || chunk.char_indices().take(4).map(|(at, c)| &chunk[..at + c.len_utf8()]);
    let is_closed = |piece: &&str| piece.ends_with([']', ')']) == piece.starts_with(['[', '(']);
    let tiles = |piece: &&str| chunk.trim_start_matches(piece).is_empty();
    pieces().filter(is_closed).find(tiles).or(pieces().next().filter(is_closed)).unwrap_or("")
}

/// The one glyph of some drawings, which is "" if all are empty.
pub(crate) fn shared_glyph<'a>(drawings: impl IntoIterator<Item = Drawing<'a>>) -> Option<&'a str> {
    let mut glyphs = drawings.into_iter().map(|drawing| drawing.glyph).filter(|glyph| !glyph.is_empty());
    let first = glyphs.next().unwrap_or("");
    glyphs.all(|glyph| glyph == first).then_some(first)
}

/// Whether a text only draws a pile, as "| | |" and "OOOO" do. A pattern of several characters may be an ornament.
pub(crate) fn is_picture(text: &str) -> bool {
    let Drawing { glyph, size, rest } = Drawing::at(text);
    size > 1 && rest.is_empty() && glyph.chars().count() == 1 && glyph != ">" && !is_rule(text)
}

/// Each character of a drawing, with its count. Frames are counted too: only arithmetic can tell which is the pile.
pub(crate) fn glyph_counts(drawing: &str) -> Vec<(char, i64)> {
    let mut counts: Vec<(char, i64)> = Vec::new();
    for c in drawing.chars().filter(|c| !c.is_whitespace()) {
        match counts.iter().position(|&(glyph, _)| glyph == c) {
            Some(at) => counts[at].1 += 1,
            None if counts.len() < MOST_GLYPHS => counts.push((c, 1)),
            None => return Vec::new(),
        }
    }
    counts
}

pub(crate) fn is_rule(text: &str) -> bool {
    let is_level = |c: char| "-=_~─═━".contains(c);
    text.chars().all(|c| is_level(c) || " +|".contains(c) || ('─'..='╿').contains(&c)) && text.contains(is_level)
}
