//! Levels, counts and sizes, as people write them.

use rocm_gen_parse::yaml::{Node, Text};
use rocm_gen_parse::{Diagnostic, Diagnostics};

/// The levels in `node`, ascending and distinct.
///
/// A list may hold aliases of mappings that have a `level`, and then means their union.
pub(crate) fn levels(node: &Node<'_>, diagnostics: &mut Diagnostics) -> Vec<u32> {
    let mut found = Vec::new();
    for item in node.flattened() {
        match item.get("level") {
            Some(inner) => found.extend(levels(inner, diagnostics)),
            None => found.extend(diagnostics.recover(level(item))),
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

fn level(node: &Node<'_>) -> Result<u32, Diagnostic> {
    let text = node.text("a level")?;
    match integer(&text)? {
        Some(level) if (0..=i32::MAX.into()).contains(&level) => Ok(level as u32),
        _ => {
            let error = text.span.error(format!("`{}` is not a level", text.text));
            Err(error.help("levels are 0, 1, 2 and so on"))
        }
    }
}

/// A whole number in decimal or hexadecimal, or `None` for any other text.
pub(crate) fn integer(text: &Text<'_>) -> Result<Option<i128>, Diagnostic> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (radix, digits) = unsigned.strip_prefix("0x").map_or((10, unsigned), |digits| (16, digits));
    if !digits.starts_with(|first: char| first.is_digit(radix))
        || !digits.chars().all(|char| char.is_digit(radix) || char == '_')
    {
        return Ok(None);
    }
    if radix == 10 && digits.len() > 1 && digits.starts_with('0') {
        let error = text
            .span
            .error(format!("`{}` is octal in YAML 1.1, and decimal in YAML 1.2", text.text));
        return Err(error.help("write it without the leading zero"));
    }
    // A number too long for this fails the range check of any type.
    let mut magnitude = 0_i128;
    for digit in digits.chars().filter_map(|char| char.to_digit(radix)) {
        magnitude = magnitude.saturating_mul(radix.into()).saturating_add(digit.into());
    }
    Ok(Some(if text.starts_with('-') { -magnitude } else { magnitude }))
}

/// A number of bytes with a unit, such as `1K`, `1KB`, `1 KiB` or `1.5g`. Fractions are cut off.
pub(crate) fn size_with_unit(text: &str) -> Option<i128> {
    let (number, unit) =
        text.split_at(text.find(|char: char| !char.is_ascii_digit() && char != '.')?);
    let unit = unit.trim().to_ascii_uppercase();
    let power = match unit.as_bytes() {
        b"B" => 0,
        [scale] | [scale, b'B'] | [scale, b'I', b'B'] => {
            1 + b"KMGT".iter().position(|known| known == scale)?
        }
        _ => return None,
    };
    let scale = 1_i128 << (10 * power);
    match number.parse::<i128>() {
        Ok(whole) => Some(whole.saturating_mul(scale)),
        Err(_) => Some((number.parse::<f64>().ok()? * scale as f64) as i128),
    }
}

/// A finite number with a fraction or an exponent.
pub(crate) fn real(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_in_powers_of_1024() {
        for (text, bytes) in
            [("1K", 1024), ("1 KiB", 1024), ("2kb", 2048), ("1.5g", 3 << 29), ("7B", 7)]
        {
            assert_eq!(size_with_unit(text), Some(bytes), "{text}");
        }
        for text in ["1Q", "K", "1.2.3K", "-1K", "12"] {
            assert_eq!(size_with_unit(text), None, "{text}");
        }
    }
}
