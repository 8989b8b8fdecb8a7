//! A scratch folder to run the program in, and readers for what it leaves.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use dokubench::{AnyPuzzle, Limits, Outcome};

pub const BINARY: &str = env!("CARGO_BIN_EXE_dokubench");
pub const SAMPLES: &str = include_str!("../../datasets/poj3074.txt");
pub const EASY: &str = include_str!("../../datasets/easy.txt");

/// A worker that finds no solutions, and says that a puzzle took `$1` nanoseconds and `$2` nodes.
pub const STEADY_WORKER: &str = r#"echo dokubench-worker 1
while read _ count _; do while [ $((count -= 1)) -ge 0 ]; do read _; echo "0 - $1 ${2:--} ${2:--}"; done; done"#;

pub type Row = BTreeMap<String, String>;

pub struct Scratch(tempfile::TempDir);

pub struct Output {
    pub stdout: String,
    pub stderr: String,
}

pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read_csv(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

/// Waits for something that is sure to happen. The limit only keeps a failing test from hanging.
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let has_happened = (0..12_000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        condition()
    });
    assert!(has_happened, "waited two minutes in vain");
}

pub fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

#[track_caller]
pub fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected `{expected}` in:\n{text}");
}

/// Checks a row of reference counts, for its variant and for any twin that walks the same tree.
pub fn assert_counts(row: &Row, solve: impl Fn(&str, &Limits) -> Outcome) {
    let limits = Limits::default().with_max_solutions(row["max_solutions"].parse().unwrap());
    let twin = match row["variant"].as_str() {
        "exact" => Some("dlx"),
        "first" => Some("first+rescan"),
        "mrv" => Some("mrv+rescan"),
        _ => None,
    };
    for name in twin.into_iter().chain([row["variant"].as_str()]) {
        let outcome = solve(name, &limits);
        let found = [outcome.solutions(), outcome.nodes().unwrap(), outcome.guesses().unwrap()];
        let expected =
            ["solutions", "nodes", "guesses"].map(|count| row[count].parse::<u64>().unwrap());
        assert_eq!(found, expected, "{name}: {row:?}");
    }
}

/// By name, the puzzles of a set of references: `any` or `more`.
pub fn reference_puzzles(set: &str) -> BTreeMap<String, String> {
    let rows = read_csv(&project_file(&format!("tests/data/{set}-puzzles.csv")));
    rows.into_iter().map(|row| (row["name"].clone(), row["puzzle"].clone())).collect()
}

/// Checks each row of a set's counts, and returns how many there are.
pub fn assert_reference_counts(set: &str) -> usize {
    let rows = read_csv(&project_file(&format!("tests/data/{set}-node-counts.csv")));
    let puzzles = reference_puzzles(set);
    for row in &rows {
        let puzzle: AnyPuzzle = puzzles[&row["name"]].parse().unwrap();
        assert_counts(row, |name, limits| {
            dokubench::any_solver(name).unwrap().solve(&puzzle, limits)
        });
    }
    rows.len()
}

impl Scratch {
    pub fn new() -> Self {
        let here = Self(tempfile::tempdir().unwrap());
        fs::create_dir(here.path("")).unwrap();
        here
    }

    /// With `s.c`, a solver that has switches, and `p.txt`.
    pub fn with_c_solver() -> Self {
        let here = Self::new();
        here.write("s.c", include_str!("../data/switched.c"));
        here.write("p.txt", EASY.lines().take(60).collect::<Vec<_>>().join("\n"));
        here
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
            .args(shell_words::split(arguments).unwrap());
        let output = git.env_remove("GIT_DIR").current_dir(self.path("")).output().unwrap();
        assert!(output.status.success(), "git {arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn csv(&self, name: &str) -> Vec<Row> {
        read_csv(&self.path(name))
    }

    pub fn edit_json(&self, name: &str, edit: impl FnOnce(&mut serde_json::Value)) {
        let mut json = serde_json::from_str(&self.read(name)).unwrap();
        edit(&mut json);
        self.write(name, json.to_string());
    }

    /// `arguments` is split as a shell would split it.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shell_words::split(arguments).unwrap()).current_dir(self.path(""));
        command.env_remove("GIT_DIR").env_remove("GITHUB_STEP_SUMMARY").env("DOKUBENCH", BINARY);
        command.env("XDG_CACHE_HOME", self.0.path().join("the cache"));
        command
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    #[track_caller]
    pub fn piped(&self, code: i32, arguments: &str, input: impl Into<Vec<u8>>) -> Output {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        let output = command.write_stdin(input).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "dokubench {arguments}\n{stdout}\n{stderr}");
        Output { stdout, stderr }
    }

    #[track_caller]
    pub fn exits(&self, code: i32, arguments: &str) -> Output {
        self.piped(code, arguments, "")
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Output {
        self.exits(0, arguments)
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, cause: &str) {
        assert_has(&self.exits(2, arguments).stderr, cause);
    }

    /// Builds one of the project's stand-alone Rust files into this folder.
    pub fn compile(&self, source: &str, name: &str) {
        let kind = if name.ends_with(".so") { "cdylib" } else { "bin" };
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition", "2024", "-O", "--crate-type", kind]).arg(project_file(source));
        assert!(rustc.arg("-o").arg(self.path(name)).status().unwrap().success());
    }

    /// Everything in a run folder's CSV files that is not a time.
    pub fn counts(&self, run: &str) -> Vec<Row> {
        let files = [
            "summary",
            "payoff",
            "histograms",
            "worst",
            "puzzles",
            "ablation",
            "rules",
            "rejected",
            "breakdown",
        ];
        let paths = files.map(|file| self.path(&format!("{run}/{file}.csv")));
        let mut rows: Vec<Row> =
            paths.iter().filter(|path| path.exists()).flat_map(|path| read_csv(path)).collect();
        rows.retain(|row| row.get("metric").is_none_or(|metric| metric == "nodes"));
        let is_time = |name: &str| {
            name.contains("time")
                || name.ends_with("_ns")
                || name.starts_with("ns_")
                || ["threads", "in_doubt", "peak_memory_bytes"].contains(&name)
        };
        rows.iter_mut().for_each(|row| row.retain(|name, _| !is_time(name)));
        rows
    }
}
