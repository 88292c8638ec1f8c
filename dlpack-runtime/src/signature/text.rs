//! Text that is built in a constant, where `format!` cannot run.

/// A string of at most 1,024 bytes. A word that does not fit is left out, with all that follows it.
pub struct Text {
    bytes: [u8; 1024],
    len: usize,
    is_cut: bool,
}

impl Text {
    /// No text.
    pub const EMPTY: Self = Self { bytes: [0; 1024], len: 0, is_cut: false };

    /// Appends a word.
    pub const fn word(mut self, word: &str) -> Self {
        self.is_cut |= word.len() > self.bytes.len() - self.len;
        let mut rest = word.as_bytes();
        while let ([byte, others @ ..], false) = (rest, self.is_cut) {
            self.bytes[self.len] = *byte;
            (self.len, rest) = (self.len + 1, others);
        }
        self
    }

    /// Appends a number.
    pub const fn number(mut self, number: i128) -> Self {
        const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
        if number < 0 {
            self = self.word("-");
        }
        if number / 10 != 0 {
            self = self.number((number / 10).abs());
        }
        self.word(DIGITS[(number % 10).unsigned_abs() as usize])
    }

    /// The text.
    pub const fn as_str(&self) -> &str {
        match core::str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => panic!("whole words are valid text"),
        }
    }
}
