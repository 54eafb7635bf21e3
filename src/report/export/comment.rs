//! The teacher's comment in a worksheet's cell.

use crate::text::inert;

/// `cell` with `comment` after what it holds, unless it holds that already.
pub(super) fn add(cell: &str, comment: &str) -> String {
    let comment = comment.trim().lines().map(|line| inert(&line.replace('\t', " "))).collect::<Vec<_>>().join("\n");
    if comment.is_empty() || spaced(cell).contains(&spaced(&comment)) {
        return cell.to_owned();
    }
    // Moodle keeps a comment as HTML, where `<stdio.h>` would vanish.
    let comment = comment.replace('<', "&lt;");
    if !cell.trim().is_empty() {
        return format!("{cell}\n\n{comment}");
    }
    // An apostrophe would stop a formula too, but the student would see it.
    let is_formula = comment.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("Comment: {comment}") } else { comment }
}

/// Whole words, without what Moodle's editor does to spaces and signs.
fn spaced(text: &str) -> String {
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", " "), ("&amp;", "&")];
    let breaks = ["<p>", "</p>", "<br>", "<br />"].map(|tag| (tag, " "));
    let text = breaks.iter().chain(&entities).fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    format!(" {} ", text.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_is_added_once_and_loses_nothing() {
        for (cell, comment, wanted) in [
            ("", "Good", "Good"),
            ("See me", " ", "See me"),
            ("Look", "ok", "Look\n\nok"),
            ("", "=1+1", "Comment: =1+1"),
            ("", "Use <stdio.h>\r\n\x1b", "Use &lt;stdio.h>\n\\u{1b}"),
            ("<p>See me Use &lt;a&gt; &amp; b</p>", "Use <a>\n& b", "<p>See me Use &lt;a&gt; &amp; b</p>"),
        ] {
            assert_eq!(add(cell, comment), wanted);
            assert_eq!(add(wanted, comment), wanted);
        }
    }
}
