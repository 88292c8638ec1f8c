//! Compares our part of a snapshot with what any compiler printed.
//!
//! Ours are the line and column of every error, and the words of a macro's error, of a constant's
//! panic, and of an `on_unimplemented` attribute. Of rustc's own errors only the code is compared.
//! Only the snapshot, whose compiler is known, is asked which words are ours.

/// How the snapshots' compiler words an unmet bound that has no `on_unimplemented` of ours.
const RUSTC_BOUNDS: [&str; 3] =
    ["the trait bound `", "cannot be sent between threads", "cannot be shared between threads"];

/// How the labels and notes start that it adds to one that has.
const RUSTC_REMARKS: [&str; 4] =
    ["required ", "this error originates ", "the trait `", "unsatisfied trait bound"];

/// One error, without the notes that point elsewhere.
#[derive(Default)]
struct Error<'a> {
    /// As in `E0080`. A macro's error has none.
    code: &'a str,
    /// As in `4:18`.
    place: &'a str,
    headline: &'a str,
    /// The labels under the source, and the notes.
    remarks: Vec<&'a str>,
}

impl<'a> Error<'a> {
    fn our_words(&self) -> Vec<&'a str> {
        match self.code {
            "" | "E0080" => vec![self.headline],
            "E0277" if !RUSTC_BOUNDS.iter().any(|words| self.headline.contains(words)) => {
                let is_ours = |remark: &&str| !RUSTC_REMARKS.iter().any(|s| remark.starts_with(s));
                self.remarks.iter().copied().filter(is_ours).chain([self.headline]).collect()
            }
            _ => Vec::new(),
        }
    }

    fn repeats(&self, expected: &Error<'_>) -> bool {
        let says = |words: &&str| self.headline == *words || self.remarks.contains(words);
        (self.code, self.place) == (expected.code, expected.place)
            && expected.our_words().iter().all(says)
    }
}

/// Our words in each error that has any.
pub fn messages(snapshot: &str) -> Vec<String> {
    let words = parse(snapshot).into_iter().map(|error| error.our_words().join(" | "));
    words.filter(|words| !words.is_empty()).collect()
}

/// The errors that are in only one of the two.
pub fn differences(snapshot: &str, output: &str) -> Vec<String> {
    let (expected, got) = (parse(snapshot), parse(output));
    assert!(!expected.is_empty(), "a snapshot holds no error:\n{snapshot}");
    let missing = expected.iter().filter(|error| !got.iter().any(|other| other.repeats(error)));
    let extra = got.iter().filter(|error| !expected.iter().any(|other| error.repeats(other)));
    let show = |verb, error: &Error<'_>| {
        let Error { code, place, headline, remarks } = error;
        format!("{verb} at {place}: [{code}] {headline} {remarks:?}")
    };
    missing
        .map(|error| show("expected", error))
        .chain(extra.map(|error| show("got", error)))
        .collect()
}

fn parse(output: &str) -> Vec<Error<'_>> {
    let mut errors = Vec::new();
    // Our notes may follow the help that points at a type without the trait.
    let (mut is_in_error, mut takes_notes) = (false, false);
    for line in output.lines() {
        if let Some((code, headline)) = header(line) {
            errors.push(Error { code, headline: without_framing(headline), ..Error::default() });
            is_in_error = true;
        } else if line.starts_with(char::is_alphabetic) {
            takes_notes = is_in_error && line.contains("` is not implemented for `");
            is_in_error = false;
        } else if let Some(error) = errors.last_mut().filter(|_| is_in_error) {
            let line = line.trim_start();
            if let Some(path) = line.strip_prefix("--> ") {
                error.place = path.split_once(".rs:").map_or("", |(_, place)| place);
            } else {
                error.remarks.extend(remark(line).map(without_framing));
            }
        } else if let Some(error) = errors.last_mut().filter(|_| takes_notes) {
            error.remarks.extend(line.trim_start().strip_prefix("= note: "));
        }
    }
    errors
}

/// The code and the text of `error[E0080]: text` or `error: text`.
fn header(line: &str) -> Option<(&str, &str)> {
    let (code, text) = line.strip_prefix("error")?.split_once(": ")?;
    Some((code.trim_matches(['[', ']']), text))
}

/// The text of `= note: text` or `|  ^^^ text`.
fn remark(line: &str) -> Option<&str> {
    let label = || Some(line.strip_prefix('|')?.trim_start_matches([' ', '|', '^', '-', '_']));
    line.strip_prefix("= note: ").or_else(label).filter(|text| !text.is_empty())
}

/// The message of a constant's panic, however it is introduced. Other text stays as it is.
fn without_framing(text: &str) -> &str {
    let quoted =
        || Some(text.strip_prefix("the evaluated program panicked at '")?.rsplit_once("', ")?.0);
    text.strip_prefix("evaluation panicked: ").or_else(quoted).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::differences;

    const SNAPSHOT: &str = "\
error[E0080]: evaluation panicked: too long; shorten it
 --> check/a.rs:4:18
  |
4 | #[dlpack(shape = [N, N])]
  |                  ^^^^^^ evaluation of `_::_` failed here

error[E0277]: `f32` is no size
 --> check/a.rs:6:22
  |
  |     ^^^^^ not an integer
  = help: the trait `Integer` is not implemented for `f32`
  = note: use `usize`
note: required by a bound in `constant`
 --> $WORKSPACE/calls.rs

error: write `shape`
 --> check/a.rs:7:1

error[E0308]: mismatched types
 --> check/a.rs:9:2
";

    fn differs(from: &str, to: &str) -> bool {
        assert!(SNAPSHOT.contains(from), "{from}");
        !differences(SNAPSHOT, &SNAPSHOT.replace(from, to)).is_empty()
    }

    #[test]
    fn a_change_to_our_words_or_their_place_is_a_difference() {
        for ours in ["shorten it", "no size", "not an integer", "use `usize`", "write `shape`"] {
            assert!(differs(ours, &format!("{ours}!")), "{ours}");
        }
        for (from, to) in [("4:18", "4:19"), ("7:1", "8:1"), ("9:2", "9:3"), ("E0308", "E0309")] {
            assert!(differs(from, to), "{from}");
        }
    }

    #[test]
    fn a_lost_or_an_added_error_is_a_difference() {
        assert!(differs("error: write `shape`", "warning: write `shape`"));
        assert!(differs("error: write", "error: another\n --> check/a.rs:7:1\nerror: write"));
    }

    #[test]
    fn the_compilers_framing_is_not() {
        for theirs in ["failed here", "is not implemented", "by a bound", "mismatched", "check/"] {
            assert!(!differs(theirs, "other"), "{theirs}");
        }
        let older = "evaluation of constant value failed\n \
            | ^^^ the evaluated program panicked at 'too long; shorten it', $DIR/a.rs:4:18";
        assert!(!differs("evaluation panicked: too long; shorten it", older));
    }
}
