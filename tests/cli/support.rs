//! A scratch folder to run the program in, and readers for what it leaves.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use dokubench::{Limits, Outcome, Puzzle};

pub const BINARY: &str = env!("CARGO_BIN_EXE_dokubench");
pub const SAMPLES: &str = include_str!("../../datasets/poj3074.txt");
pub const EASY: &str = include_str!("../../datasets/easy.txt");

/// A worker that finds no solutions, and says that a puzzle took `$1` nanoseconds and `$2` nodes.
pub const STEADY_WORKER: &str = r#"echo dokubench-worker 1
while read _ count _; do while [ $((count -= 1)) -ge 0 ]; do read _; echo "0 - $1 ${2:--} ${2:--}"; done; done"#;

/// For a duel of real times. It ends as soon as it has bounds.
pub const SURE_TO_PASS: &str = "--threshold 100000 --budget 600";

const SHELL_FUNCTIONS: &str = r#"dokubench() { "$DOKUBENCH" "$@"; }
git() { command git -c user.name=test -c user.email=test@example.com -c protocol.file.allow=always "$@"; }"#;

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

/// For a test in which some work has to beat a real time limit. It multiplies its limits and its pauses
/// by what it gets. That rises until the test passes, so that a busy machine only makes it take longer.
pub fn with_rising_limits(test: impl Fn(f64)) {
    let passes = |scale| catch_unwind(AssertUnwindSafe(|| test(scale))).is_ok();
    if !passes(1.0) && !passes(4.0) {
        test(16.0);
    }
}

/// A line end in `text` may stand for a space, since where a line wraps can depend on a time in it.
#[track_caller]
pub fn assert_has(text: &str, expected: &str) {
    let is_found = text.contains(expected) || text.replace('\n', " ").contains(expected);
    assert!(is_found, "expected `{expected}` in:\n{text}");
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
        let puzzle: Puzzle = puzzles[&row["name"]].parse().unwrap();
        assert_counts(row, |name, limits| dokubench::solver(name).unwrap().solve(&puzzle, limits));
    }
    rows.len()
}

#[track_caller]
fn output_of(mut command: Command, code: i32, input: &[u8]) -> Output {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // It need not read all of its input.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{stdout}\n{stderr}");
    Output { stdout, stderr }
}

impl Scratch {
    pub fn new() -> Self {
        let here = Self(tempfile::tempdir().unwrap());
        fs::create_dir(here.path("")).unwrap();
        here
    }

    /// With one of the project's C files built as `rule.so`.
    pub fn with_library(source: &str) -> Self {
        let here = Self::new();
        here.compile(source, "rule.so");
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
        self.shell(0, &format!("git {arguments}")).stdout.trim().to_owned()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn write_program(&self, name: &str, script: &str) {
        // A file that this process had open could still be open in a child that another test is starting.
        self.write("../script", script);
        self.shell(0, &format!("mkdir -p $(dirname {name}); cp ../script {name}; chmod +x {name}"));
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn csv(&self, name: &str) -> Vec<Row> {
        read_csv(&self.path(name))
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn edit_json(&self, name: &str, edit: impl FnOnce(&mut serde_json::Value)) {
        let mut json = self.json(name);
        edit(&mut json);
        self.write(name, json.to_string());
    }

    /// `arguments` is split as a shell would split it.
    pub fn command(&self, arguments: &str) -> Command {
        self.program(BINARY, &shell_words::split(arguments).unwrap())
    }

    fn program(&self, name: &str, arguments: &[String]) -> Command {
        let mut command = Command::new(name);
        command.args(arguments).current_dir(self.path(""));
        command.env_remove("GIT_DIR").env_remove("GITHUB_STEP_SUMMARY").env("DOKUBENCH", BINARY);
        command.env("PROJECT", project_file(""));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    /// It ends at the first command that fails. It has `dokubench`, `$PROJECT`, and a `git` that can commit.
    #[track_caller]
    pub fn shell(&self, code: i32, script: &str) -> Output {
        let script = format!("{SHELL_FUNCTIONS}\n{script}");
        output_of(self.program("sh", &["-ec".to_owned(), script]), code, &[])
    }

    #[track_caller]
    pub fn piped(&self, code: i32, arguments: &str, input: impl Into<Vec<u8>>) -> Output {
        output_of(self.command(arguments), code, &input.into())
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

    /// Builds one of the project's stand-alone files into this folder: Rust, or a library in C.
    pub fn compile(&self, source: &str, name: &str) {
        let compiler = match name.ends_with(".so") {
            _ if source.ends_with(".c") => "cc -O2 -shared -fPIC",
            true => "rustc --edition 2024 -O --crate-type cdylib",
            false => "rustc --edition 2024 -O",
        };
        self.shell(0, &format!("{compiler} {:?} -o {name}", project_file(source)));
    }

    /// Runs `plan` in two shards, and merges them into the folder `merged`.
    #[track_caller]
    pub fn merge_shards(&self, plan: &str) {
        self.ok(&format!("{plan} --shard 1/2 -o first"));
        self.ok(&format!("{plan} --shard 2/2 -o second"));
        self.ok("merge first second -o merged");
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
