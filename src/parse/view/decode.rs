//! Bytes to text: UTF-8 where it is valid, and otherwise the code page that fits best.

use std::collections::BTreeSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// More than this without a wait is a flood, which the referee must hear of.
const HELD_BYTES: usize = 64 << 10;
/// This many words settle a code page, and each guess reads them all.
const SAMPLE_WORDS: usize = 200;

/// A streaming decoder. How the bytes were split into reads does not change the text.
///
/// UTF-8 passes at once. From the first other byte on, output is held until the program waits, since a whole turn is
/// better evidence than one read and is the same in every game.
#[derive(Debug, Default)]
pub(crate) struct Decoder {
    held: Vec<u8>,
    /// The words that were not UTF-8. As a set, they give a guess that their order and repetition do not sway.
    sample: BTreeSet<Vec<u8>>,
    code_page: Option<&'static Encoding>,
}

impl Decoder {
    pub fn push(&mut self, bytes: &[u8], text: &mut String) {
        self.held.extend_from_slice(bytes);
        if self.code_page.is_none() {
            let valid = self.held.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            text.push_str(valid);
            self.held.drain(..valid.len());
        }
        if self.held.len() > HELD_BYTES {
            self.flush(text);
        }
    }

    /// Decodes all that is held: the program has stopped writing.
    pub fn flush(&mut self, text: &mut String) {
        // Each line is tried as UTF-8, so that one stray byte does not garble the rest of a game.
        let lines = self.held.split_inclusive(|&byte| byte == b'\n');
        let foreign = lines.clone().filter(|line| str::from_utf8(line).is_err());
        let known = self.sample.len();
        for word in foreign.flat_map(|line| line.split(|&byte| byte < b'0')) {
            if self.sample.len() < SAMPLE_WORDS && str::from_utf8(word).is_err() {
                self.sample.insert(word.to_vec());
            }
        }
        if self.sample.len() > known {
            let words: Vec<_> = self.sample.iter().flat_map(|word| word.iter().chain(b" ")).copied().collect();
            self.code_page = Some(encoding_of(&words));
        }
        for line in lines {
            let encoding = self.code_page.filter(|_| str::from_utf8(line).is_err()).unwrap_or(UTF_8);
            text.push_str(&encoding.decode_without_bom_handling(line).0);
        }
        self.held.clear();
    }
}

/// The text of a file as an editor may have saved it.
pub(crate) fn decode_file(bytes: &[u8]) -> String {
    encoding_of(bytes).decode(bytes).0.into_owned()
}

pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // The detector would say the same, a hundred times more slowly.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Decodes each turn in reads of `size` bytes, with a wait after it.
    fn heard(turns: &[impl AsRef<[u8]>], size: usize) -> String {
        let (mut decoder, mut text) = (Decoder::default(), String::new());
        for turn in turns {
            turn.as_ref().chunks(size).for_each(|read| decoder.push(read, &mut text));
            decoder.flush(&mut text);
        }
        text
    }

    #[test]
    fn utf_8_needs_no_wait_however_it_is_split() {
        let (mut decoder, mut text) = (Decoder::default(), String::new());
        "→ 10 🚩".bytes().for_each(|byte| decoder.push(&[byte], &mut text));
        assert_eq!(text, "→ 10 🚩");
    }

    #[test]
    fn a_stray_byte_leaves_other_lines_as_utf_8() {
        let turns = [["→ 10 🚩".as_bytes(), b" St\xe4bchen\n", "→ 9\n".as_bytes()].concat(), "→ 8".into()];
        for size in 1..40 {
            assert_eq!(heard(&turns, size), "→ 10 🚩 Stäbchen\n→ 9\n→ 8", "reads of {size}");
        }
    }

    #[test]
    fn a_game_is_read_in_its_code_page() {
        use encoding_rs::{EUC_JP, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
        let japanese = ["残りは21本です。\n何本取りますか? ", "私は3本取りました。\n必勝! ", "あなたの勝ちです。\n"];
        for (encoding, turns) in [
            (WINDOWS_1251, ["Осталось спичек: 21\nВаш ход: ", "Я взял 3\n", "Вы выиграли!\n"]),
            (EUC_JP, japanese),
            (SHIFT_JIS, japanese),
            (WINDOWS_1252, ["Noch 21 Hölzchen: ", "Ungültig.\n", "Glückwunsch!\n"]),
            (WINDOWS_1252, ["Il reste 21 bâtons. À vous : ", "J'enlève 3.\n", "Vous avez gagné !\n"]),
            (WINDOWS_1252, ["¿Cuántos? ", "Tomé 3.\n", "¡Ganaste, campeón!\n"]),
        ] {
            for size in [1, 2, 7, 4096] {
                assert_eq!(heard(&turns.map(|turn| encoding.encode(turn).0), size), turns.concat());
            }
        }
    }

    #[test]
    fn a_flood_is_not_held() {
        let (mut decoder, mut text) = (Decoder::default(), String::new());
        decoder.push(&b"H\xf6lzchen\n".repeat(HELD_BYTES / 8), &mut text);
        assert!(text.starts_with("Hölzchen\n") && decoder.held.is_empty());
    }

    #[test]
    fn byte_order_marks_choose_the_encoding() {
        for bytes in [&b"\xef\xbb\xbf\xc3\xa4"[..], b"\xff\xfe\xe4\0", b"\xfe\xff\0\xe4"] {
            assert_eq!(decode_file(bytes), "ä");
        }
    }

    #[test]
    fn a_file_without_one_is_read_in_its_code_page() {
        use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
        for (encoding, text) in
            [(WINDOWS_1252, "21 Fähnchen"), (WINDOWS_1251, "Осталось спичек"), (SHIFT_JIS, "旗の数を読み込む機能")]
        {
            assert_eq!(decode_file(&encoding.encode(text).0), text);
        }
    }
}
