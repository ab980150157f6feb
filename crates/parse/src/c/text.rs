//! What generators need to know of C's spelling: identifiers, keywords and string literals.

use std::fmt;
use std::fmt::Write;

/// Generated code. `write!` and `writeln!` on it cannot fail.
#[derive(Debug, Default)]
pub struct Code(String);

impl Code {
    /// Appends literal text.
    pub fn push(&mut self, text: &str) {
        self.0.push_str(text);
    }

    /// Appends formatted text; this is what `write!` calls.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        self.0.write_fmt(arguments).expect("writing to a String does not fail");
    }

    /// The text written so far.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Starts again, keeping the memory.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The whole text.
    pub fn finish(self) -> String {
        self.0
    }
}

/// Displays any text as a C string literal with that value.
#[derive(Clone, Copy, Debug)]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'?');
        formatter.write_char('"')?;
        if self.0.bytes().all(is_plain) {
            formatter.write_str(self.0)?;
            return formatter.write_char('"');
        }
        let mut previous = 0;
        for byte in self.0.bytes() {
            match byte {
                b'"' | b'\\' => write!(formatter, "\\{}", char::from(byte))?,
                b'\n' => formatter.write_str("\\n")?,
                // Two question marks would start a trigraph.
                b'?' if previous == b'?' => formatter.write_str("\\?")?,
                b' '..=b'~' => formatter.write_char(char::from(byte))?,
                // Octal escapes end after three digits, and mean the same in every code page.
                _ => write!(formatter, "\\{byte:03o}")?,
            }
            previous = byte;
        }
        formatter.write_char('"')
    }
}

/// Whether every C and C++ compiler takes `text` as a name.
pub fn is_identifier(text: &str) -> bool {
    text.bytes().next().is_some_and(|first| !first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_keyword(text)
}

/// `text` with `_` for each character that cannot stand in a name, and before a leading digit.
pub fn to_identifier(text: &str) -> String {
    let mut name = text.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        name.insert(0, '_');
    }
    name
}

/// Whether C++17 or its preprocessor reserves `word`.
#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "alignas" | "alignof" | "and" | "and_eq" | "asm" | "auto" | "bitand" | "bitor" | "bool"
        | "break" | "case" | "catch" | "char" | "char16_t" | "char32_t" | "class" | "compl"
        | "const" | "const_cast" | "constexpr" | "continue" | "decltype" | "default" | "defined"
        | "delete" | "do" | "double" | "dynamic_cast" | "else" | "enum" | "explicit" | "export"
        | "extern" | "false" | "float" | "for" | "friend" | "goto" | "if" | "inline" | "int"
        | "long" | "mutable" | "namespace" | "new" | "noexcept" | "not" | "not_eq" | "nullptr"
        | "operator" | "or" | "or_eq" | "private" | "protected" | "public" | "register"
        | "reinterpret_cast" | "return" | "short" | "signed" | "sizeof" | "static"
        | "static_assert" | "static_cast" | "struct" | "switch" | "template" | "this"
        | "thread_local" | "throw" | "true" | "try" | "typedef" | "typeid" | "typename" | "union"
        | "unsigned" | "using" | "virtual" | "void" | "volatile" | "wchar_t" | "while" | "xor"
        | "xor_eq"
    )
}
