//! What a program printed, as a person would read it.

/// Without colours, or other commands to a terminal.
pub fn plain_text(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    if text.contains('\x1b') {
        anstream::adapter::strip_str(&text).to_string()
    } else {
        text.into_owned()
    }
}

/// The line of a crash's report that says most. Frames of the stack are indented, and some runtimes
/// end with their version or a note.
pub fn cause_in(stderr: &str) -> Option<&str> {
    let lines = || stderr.lines().rev().filter(|line| !line.trim().is_empty());
    let main =
        || lines().filter(|line| !line.starts_with([' ', '\t']) && !line.starts_with("note: "));
    let names_error = |line: &&str| line.contains("Error") || line.contains("Exception");
    main().find(names_error).or(main().next()).or(lines().next()).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_of_a_crash_is_found_among_its_trace() {
        let reports = [
            (
                "/s.js:1\nthrow new Error(why)\n^\n\n",
                "Error: lost",
                "\n    at main (/s.js:1:7)\n\nNode.js v20.19.2\n",
            ),
            (
                "",
                "Exception in thread \"main\" java.lang.StackOverflowError",
                "\n\tat S.go(S.java:3)\n",
            ),
            ("Traceback (most recent call last):\n  File \"s.py\", line 1\n", "KeyError: 3", "\n"),
            (
                "thread 'main' panicked at s.rs:1:1:\n",
                "lost",
                "\nnote: run with `RUST_BACKTRACE=1`\n",
            ),
            ("starting\n", "out of luck", ""),
        ];
        for (before, cause, after) in reports {
            assert_eq!(cause_in(&[before, cause, after].concat()), Some(cause));
        }
    }
}
