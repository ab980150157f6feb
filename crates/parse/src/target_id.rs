//! A GPU as Clang names it, such as `gfx90a:xnack-`.

use std::fmt;

/// A processor, with the features that are switched on or off. One that is not named may be either.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TargetId {
    /// Such as `gfx90a`. Whether it exists is not checked.
    pub processor: String,
    /// Whether memory corrects its errors.
    pub sramecc: Option<bool>,
    /// Whether a page fault is tried again.
    pub xnack: Option<bool>,
}

impl TargetId {
    /// `None` if a feature is unknown, lacks its sign, or is both on and off.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split(':');
        let mut id = Self { processor: parts.next()?.to_owned(), sramecc: None, xnack: None };
        for feature in parts {
            let setting = match feature.strip_suffix(['+', '-'])? {
                "sramecc" => &mut id.sramecc,
                "xnack" => &mut id.xnack,
                _ => return None,
            };
            let is_on = feature.ends_with('+');
            if setting.replace(is_on) == Some(!is_on) {
                return None;
            }
        }
        Some(id)
    }
}

impl fmt::Display for TargetId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.processor)?;
        for (name, setting) in [("sramecc", self.sramecc), ("xnack", self.xnack)] {
            if let Some(is_on) = setting {
                write!(formatter, ":{name}{}", if is_on { '+' } else { '-' })?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_are_put_in_clangs_order() {
        assert_eq!(
            TargetId::parse("gfx90a:xnack-:sramecc+").unwrap().to_string(),
            "gfx90a:sramecc+:xnack-"
        );
    }

    #[test]
    fn a_feature_has_one_sign() {
        for text in ["gfx90a:xnack", "gfx90a:", "gfx90a:cumode+", "gfx90a:xnack+:xnack-"] {
            assert_eq!(TargetId::parse(text), None, "{text}");
        }
    }
}
