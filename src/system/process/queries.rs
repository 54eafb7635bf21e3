//! Escape codes that ask the terminal something, and wait for its answer.

const QUERIES: [(&str, &str); 4] = [
    ("\x1b[6n", "\x1b[1;1R"),  // Where is the cursor?
    ("\x1b[5n", "\x1b[0n"),    // Is the terminal well?
    ("\x1b[c", "\x1b[?1;2c"),  // What kind is it?
    ("\x1b[0c", "\x1b[?1;2c"), // The same.
];

/// A program that asks more than this without reading is not waiting for answers.
const MOST_OWED_BYTES: usize = 256;

#[derive(Default)]
pub(super) struct Queries {
    /// The start of a query whose end may come in the next read.
    partial: String,
    owed: String,
}

impl Queries {
    pub fn scan(&mut self, output: &str) {
        if self.partial.is_empty() && !output.contains('\x1b') {
            return;
        }
        for c in output.chars() {
            if c == '\x1b' {
                self.partial.clear();
            }
            self.partial.push(c);
            match QUERIES.iter().find(|(query, _)| query.starts_with(&self.partial)) {
                Some((query, _)) if *query != self.partial => continue,
                Some((_, answer)) if self.owed.len() < MOST_OWED_BYTES => self.owed.push_str(answer),
                _ => {}
            }
            self.partial.clear();
        }
    }

    pub fn are_open(&self) -> bool {
        !self.owed.is_empty()
    }

    pub fn take_answers(&mut self) -> String {
        std::mem::take(&mut self.owed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_is_found_across_any_split() {
        let output = "\x1b[1m6n\x1b\x1b[6n> ";
        for cut in 0..output.len() {
            let mut queries = Queries::default();
            queries.scan(&output[..cut]);
            queries.scan(&output[cut..]);
            assert_eq!(queries.take_answers(), "\x1b[1;1R");
        }
    }
}
