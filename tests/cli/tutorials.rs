//! The commands of the tutorials work as they are written.

use std::process::Command;

use crate::support::*;

#[test]
#[ignore = "needs cc and python3"]
fn each_command_ends_as_its_tutorial_says() {
    for name in ["rules", "solvers", "ci"] {
        let here = Scratch::new();
        std::os::unix::fs::symlink(project_file("examples"), here.path("examples")).unwrap();
        let text = std::fs::read_to_string(project_file(&format!("docs/tutorials/{name}.md")));
        let text = text.unwrap().replace("\\\n", "");
        let blocks = text.split("```").filter_map(|block| block.strip_prefix("sh\n"));
        let commands: Vec<&str> = blocks.flat_map(str::lines).collect();
        assert!(commands.len() > 2);
        for command in commands {
            let script = format!("dokubench() {{ \"$0\" \"$@\"; }}; {command}");
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, BINARY]).env_remove("GITHUB_STEP_SUMMARY");
            let output = shell.current_dir(here.path("")).output().unwrap();
            let expected: &[i32] = match command {
                // Its verdict depends on a timing.
                _ if command.contains(" duel ") => &[0, 1, 3],
                _ if command.ends_with("# exits 1") => &[1],
                _ => &[0],
            };
            assert!(expected.contains(&output.status.code().unwrap()), "{command}: {output:?}");
        }
    }
}
