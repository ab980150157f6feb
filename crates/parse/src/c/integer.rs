//! C's integer types and literals.

/// An integer type, by width and signedness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegerType {
    bits: u32,
    is_signed: bool,
}

impl IntegerType {
    pub(super) const INT: Self = Self::signed(32);
    /// `bool`.
    pub const BOOL: Self = Self::unsigned(1);

    /// The signed type of that width.
    pub const fn signed(bits: u32) -> Self {
        Self { bits, is_signed: true }
    }

    /// The unsigned type of that width.
    pub const fn unsigned(bits: u32) -> Self {
        Self { bits, is_signed: false }
    }

    /// The type after integer promotion to at least `bits`.
    pub(super) fn promoted(self, bits: u32) -> Self {
        if self.bits < bits { Self::signed(bits) } else { self }
    }

    /// The type in which two promoted operands meet.
    pub(super) fn common(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |candidate| (candidate.bits, !candidate.is_signed))
    }

    /// Whether it has a sign.
    pub fn is_signed(self) -> bool {
        self.is_signed
    }

    /// Its width.
    pub fn bits(self) -> u32 {
        self.bits
    }

    /// `value` converted to this type.
    pub fn wrap(self, value: i128) -> Integer {
        let unused = 128 - self.bits;
        let value = match self {
            Self::BOOL => i128::from(value != 0),
            Self { is_signed: true, .. } => (value << unused) >> unused,
            Self { is_signed: false, .. } => (((value as u128) << unused) >> unused) as i128,
        };
        Integer { value, kind: self }
    }
}

/// The value of a constant expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    /// The number itself.
    pub value: i128,
    /// Its C type.
    pub kind: IntegerType,
}

impl Integer {
    /// `value` in the first of `types` that holds it.
    fn fitting(value: i128, types: impl IntoIterator<Item = IntegerType>) -> Option<Self> {
        types.into_iter().map(|kind| kind.wrap(value)).find(|fitted| fitted.value == value)
    }

    /// `value` with the type that an enumerator of that value has.
    pub fn enumerator(value: i128) -> Option<Self> {
        let types = [32, 64].map(|bits| [IntegerType::signed(bits), IntegerType::unsigned(bits)]);
        Self::fitting(value, types.into_iter().flatten())
    }

    /// Reads an integer literal, given the widths of `int` and `long`.
    pub(super) fn from_number(text: &str, int_bits: u32, long_bits: u32) -> Option<Self> {
        let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
        let suffix = &text[digits.len()..];
        let (radix, digits) = match digits.as_bytes() {
            [b'0', b'x' | b'X', _, ..] => (16, &digits[2..]),
            [b'0', b'b' | b'B', _, ..] => (2, &digits[2..]),
            [b'0', ..] => (8, digits),
            _ => (10, digits),
        };
        let mut value = 0_u64;
        for digit in digits.chars().filter(|&digit| digit != '\'') {
            value = value.checked_mul(radix.into())?.checked_add(digit.to_digit(radix)?.into())?;
        }
        let is_unsigned = suffix.contains(['u', 'U']);
        let narrowest = match suffix.matches(['l', 'L']).count() {
            0 => int_bits,
            1 => long_bits.max(int_bits),
            _ => 64,
        };
        // It has the first of these types that holds it.
        for bits in [narrowest, 64] {
            let signed = IntegerType::signed(bits).wrap(value.into());
            if !is_unsigned && signed.value == value.into() {
                return Some(signed);
            }
            let unsigned = IntegerType::unsigned(bits).wrap(value.into());
            if (is_unsigned || radix != 10 || bits == 64) && unsigned.value == value.into() {
                return Some(unsigned);
            }
        }
        None
    }

    /// Reads a character literal of one character, or a code of up to four, such as `'RIFF'`.
    pub(super) fn from_character(text: &str, is_char_signed: bool) -> Option<Self> {
        let (prefix, body) = text.strip_suffix('\'')?.split_once('\'')?;
        let mut characters = body.chars();
        let value = match (characters.next()?, characters.next(), characters.as_str()) {
            (only, None, _) => u32::from(only),
            ('\\', Some('x'), digits) => u32::from_str_radix(digits, 16).ok()?,
            ('\\', Some('0'..='7'), _) => u32::from_str_radix(&body[1..], 8).ok()?,
            ('\\', Some(escape), "") => match "abtnvfr".find(escape) {
                Some(index) => 7 + index as u32,
                None => u32::from(escape),
            },
            _ if prefix.is_empty() && body.len() <= 4 && !body.contains('\\') => {
                let code = body.bytes().fold(0, |code, byte| (code << 8) | i128::from(byte));
                return Some(IntegerType::INT.wrap(code));
            }
            _ => return None,
        };
        let char_type = IntegerType { bits: 8, is_signed: is_char_signed };
        Some(if prefix.is_empty() { char_type } else { IntegerType::INT }.wrap(value.into()))
    }
}
