//! Skipping to the next directive finds exactly those that reading every token finds.
#![no_main]

use rocm_gen_parse::c::Lexer;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read: Vec<_> = Lexer::new(bytes)
        .filter(|lexeme| lexeme.opens_directive)
        .map(|lexeme| lexeme.range)
        .collect();
    let mut lexer = Lexer::new(bytes);
    let skipped: Vec<_> =
        std::iter::from_fn(|| lexer.next_directive()).map(|lexeme| lexeme.range).collect();
    assert_eq!(read, skipped);
});
