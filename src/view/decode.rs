//! Bytes to text: UTF-8 where it is valid, and Latin-1 for any other byte, so that nothing is dropped.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// A streaming decoder. How the bytes were split into reads does not change the text.
#[derive(Debug, Default)]
pub(crate) struct Decoder {
    /// The start of a character whose end has not arrived.
    held: Vec<u8>,
}

impl Decoder {
    pub fn push(&mut self, bytes: &[u8], text: &mut String) {
        let joined;
        let bytes = if self.held.is_empty() {
            bytes
        } else {
            joined = [std::mem::take(&mut self.held).as_slice(), bytes].concat();
            &joined
        };
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            text.push_str(chunk.valid());
            let unfinished = str::from_utf8(chunk.invalid()).is_err_and(|error| error.error_len().is_none());
            if unfinished && chunks.peek().is_none() {
                self.held = chunk.invalid().to_vec();
            } else {
                text.extend(chunk.invalid().iter().copied().map(char::from));
            }
        }
    }

    /// Gives up on a held character: the program has stopped writing.
    pub fn flush(&mut self, text: &mut String) {
        text.extend(self.held.drain(..).map(char::from));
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

    #[test]
    fn every_split_gives_the_same_text() {
        let bytes = ["→ 10 🚩".as_bytes(), b" St\xe4bchen \xe2\x86"].concat();
        for cut in 0..=bytes.len() {
            let (mut decoder, mut text) = (Decoder::default(), String::new());
            decoder.push(&bytes[..cut], &mut text);
            decoder.push(&bytes[cut..], &mut text);
            decoder.flush(&mut text);
            assert_eq!(text, "→ 10 🚩 Stäbchen â\u{86}", "cut at {cut}");
        }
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
