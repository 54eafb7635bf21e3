//! Marks as cells hold them, with a decimal point or a decimal comma.

use crate::text::quote;

/// The last point or comma is the decimal mark, as Canvas has it. Moodle writes no other.
pub(super) fn parse(cell: &str) -> Option<f64> {
    let cell: String = cell.split_whitespace().collect();
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((&cell, ""));
    let number = format!("{}.{fraction}", whole.replace(['.', ','], ""));
    let is_plain = number.chars().all(|c| c.is_ascii_digit() || c == '.');
    number.parse().ok().filter(|number: &f64| is_plain && number.is_finite())
}

/// Every mark is scaled by it, so a doubtful one is refused.
pub(super) fn maximum(cell: &str) -> Result<f64, String> {
    let shown = quote(cell);
    match (parse(cell), cell.trim().as_bytes()) {
        (Some(_), [b'1'..=b'9', b'.' | b',', _, _, _]) => {
            Err(format!("the maximum {shown} may or may not be in thousands; write it with two decimals or none"))
        }
        (Some(maximum), _) if maximum > 0.0 => Ok(maximum),
        (None, _) => Err(format!("the maximum is {shown}, which is no plain number; download the file again")),
        _ => Err(format!("the maximum is {shown}, so there is nothing to scale to; give the assignment points")),
    }
}

/// To two decimals. Rounding never takes full marks past the maximum, since Moodle would skip the row.
pub(super) fn scale(share: f64, maximum: f64) -> f64 {
    let hundredths = (share * maximum * 100.0).round();
    (if share <= 1.0 && hundredths / 100.0 > maximum { hundredths - 1.0 } else { hundredths }) / 100.0
}

pub(super) fn show(number: f64) -> String {
    format!("{number:.2}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_decimal_mark_is_read() {
        for cell in ["1250.5", " 1250,50", "1,250.50", "1.250,50", "1\u{a0}250,5"] {
            assert_eq!(parse(cell), Some(1250.5), "{cell}");
        }
        for cell in ["", "-", ".", "EX", "NaN", "inf", "1e3", "80%"] {
            assert_eq!(parse(cell), None, "{cell}");
        }
    }

    #[test]
    fn a_doubtful_maximum_is_refused() {
        assert_eq!(maximum("100,000"), Ok(100.0));
        assert!(["1,000", "1.000", "0.00", "", "(read only)"].iter().all(|cell| maximum(cell).is_err()));
    }

    #[test]
    fn full_marks_are_never_over_the_maximum() {
        assert_eq!([scale(2.0 / 3.0, 10.0), scale(1.0, 1.1), scale(1.0, 16.667)], [6.67, 1.1, 16.66]);
    }
}
