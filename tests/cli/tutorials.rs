//! The commands of the tutorials work as they are written.

use crate::support::*;

#[test]
#[ignore = "needs cc, make, git and python3"]
fn each_command_ends_as_its_tutorial_says() {
    for name in ["rules", "own-rule", "solvers", "ci"] {
        let here = Scratch::new();
        std::os::unix::fs::symlink(project_file("examples"), here.path("examples")).unwrap();
        let text = std::fs::read_to_string(project_file(&format!("docs/tutorials/{name}.md")));
        let text = text.unwrap().replace("\\\n", "");
        let blocks = text.split("```").filter_map(|block| block.strip_prefix("sh\n"));
        let commands: Vec<&str> = blocks.flat_map(str::lines).collect();
        assert!(commands.len() > 2);
        // One shell runs them all, so that its variables and its folder carry over.
        let mut script = String::from("set +e\n");
        for command in commands {
            let expected = match command {
                // Its verdict depends on a timing.
                _ if command.contains(" duel ") || command.contains(" bisect ") => "0|1|3",
                _ if command.ends_with("# exits 1") => "1",
                _ => "0",
            };
            let quoted = shell_words::quote(command);
            script += &format!(
                "{command}\ncase $? in {expected}) ;; *) echo failed: {quoted}; exit 1;; esac\n"
            );
        }
        here.shell(0, &script);
    }
}
