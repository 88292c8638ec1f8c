//! Messages with numbers in them, which `panic!` cannot format in a constant.

struct Text {
    bytes: [u8; 512],
    len: usize,
}

impl Text {
    const fn push(&mut self, byte: u8) {
        if self.len < self.bytes.len() {
            self.bytes[self.len] = byte;
            self.len += 1;
        }
    }

    const fn push_word(&mut self, word: &str) {
        let mut rest = word.as_bytes();
        while let [byte, others @ ..] = rest {
            self.push(*byte);
            rest = others;
        }
    }

    const fn push_number(&mut self, number: i128) {
        if number < 0 {
            self.push(b'-');
        }
        if number / 10 != 0 {
            self.push_number((number / 10).abs());
        }
        self.push(b'0' + (number % 10).unsigned_abs() as u8);
    }
}

/// Stops the build with `template`, where each `$` is the next word and each `%` the next number.
#[track_caller]
pub(crate) const fn refuse(template: &str, mut words: &[&str], mut numbers: &[i128]) -> ! {
    let mut text = Text { bytes: [0; 512], len: 0 };
    let mut rest = template.as_bytes();
    while let [byte, others @ ..] = rest {
        match (*byte, words, numbers) {
            (b'$', [word, later @ ..], _) => {
                text.push_word(word);
                words = later;
            }
            (b'%', _, [number, later @ ..]) => {
                text.push_number(*number);
                numbers = later;
            }
            _ => text.push(*byte),
        }
        rest = others;
    }
    match core::str::from_utf8(text.bytes.split_at(text.len).0) {
        Ok(message) => panic!("{}", message),
        // A very long name was cut within a character.
        Err(_) => panic!("{}", template),
    }
}

/// Stops the build with `message` unless `holds`.
#[track_caller]
pub(crate) const fn require(holds: bool, message: &str) {
    assert!(holds, "{}", message);
}
