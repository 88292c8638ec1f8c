//! Messages with numbers in them, which `panic!` cannot format in a constant.

use crate::signature::Text;

/// Stops the build with `template`, where each `$` is the next word and each `%` the next number.
#[track_caller]
pub(crate) const fn refuse(template: &str, mut words: &[&str], mut numbers: &[i128]) -> ! {
    let (mut text, mut rest) = (Text::EMPTY, template.as_bytes());
    while !rest.is_empty() {
        let mut len = 1;
        while len < rest.len()
            && !matches!((rest[0], rest[len]), (b'$' | b'%', _) | (_, b'$' | b'%'))
        {
            len += 1;
        }
        let (piece, others) = rest.split_at(len);
        match (piece, words, numbers, core::str::from_utf8(piece)) {
            (b"$", [word, later @ ..], ..) => (text, words) = (text.word(word), later),
            (b"%", _, [number, later @ ..], _) => (text, numbers) = (text.number(*number), later),
            (.., Ok(plain)) => text = text.word(plain),
            _ => {}
        }
        rest = others;
    }
    panic!("{}", text.as_str())
}

/// Stops the build with `message` unless `holds`.
#[track_caller]
pub(crate) const fn require(holds: bool, message: &str) {
    assert!(holds, "{}", message);
}
