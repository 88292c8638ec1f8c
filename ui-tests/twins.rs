//! Reads the twins at the end of a case. The build script and the tests share this file.

/// A case once its error's advice is followed.
#[derive(Default)]
pub struct Twin {
    /// The words of the error that it follows.
    pub advice: Vec<String>,
    /// Each text of the case, and what replaces it. With no text, the replacement is added.
    edits: Vec<(String, String)>,
    /// The file and the name of a test elsewhere, for advice that these tests cannot follow.
    pub elsewhere: Option<(String, String)>,
    test: String,
}

/// Splits a file into the case and its twins.
pub fn parse(file: &str) -> (String, Vec<Twin>) {
    let (mut case, mut twins) = (String::new(), Vec::<Twin>::new());
    let mut previous = "";
    for line in file.lines() {
        let (mark, text) = mark_of(line);
        if mark == "advice:" && previous != "advice:" {
            twins.push(Twin::default());
        }
        match twins.last_mut() {
            Some(twin) => twin.add(previous, mark, text),
            None => case += &format!("{}\n", line.trim_start()),
        }
        previous = mark;
    }
    (case, twins)
}

fn mark_of(line: &str) -> (&str, &str) {
    let marked = |mark| Some((mark, line.strip_prefix("// ")?.strip_prefix(mark)?.trim()));
    ["advice:", "elsewhere:", "-", "+"].into_iter().find_map(marked).unwrap_or(("", line))
}

impl Twin {
    fn add(&mut self, previous: &str, mark: &str, text: &str) {
        if matches!((previous, mark), ("advice:", "-" | "+") | ("+", "-")) {
            self.edits.push(Default::default());
        }
        match (mark, self.edits.last_mut()) {
            ("advice:", _) => self.advice.push(text.into()),
            ("elsewhere:", _) => {
                self.elsewhere = text.split_once(' ').map(|(file, name)| (file.into(), name.into()))
            }
            ("-", Some((old, _))) => *old += &format!("{text}\n"),
            ("+", Some((_, new))) => *new += &format!("{text}\n"),
            _ => self.test += &format!("{text}\n"),
        }
    }

    /// The mended `case`, and its test.
    pub fn source(&self, case: &str) -> Result<String, String> {
        if self.edits.is_empty() || !self.test.contains("#[test]") {
            return Err("a twin needs an edit and a `#[test]`".into());
        }
        let mut source = case.to_owned();
        for (old, new) in &self.edits {
            let (old, new) = (old.trim_end(), new.trim_end());
            match source.matches(old).count() {
                _ if old.is_empty() => source += &format!("{new}\n"),
                1 => source = source.replace(old, new),
                count => return Err(format!("`{old}` is in the case {count} times, not once")),
            }
        }
        Ok(source + &self.test)
    }
}
