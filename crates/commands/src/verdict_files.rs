//! The files that `check`, `duel` and `bisect` write their verdict to.

use std::path::PathBuf;

use harness::files::{Format, OutputFile, Permission};
use messages::error::{Result, bail};
use pages::{verdict_json, verdict_junit, verdict_markdown};
use results::analysis::Verdict;

#[derive(Default)]
pub struct VerdictFiles {
    pub markdown: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub json: Option<PathBuf>,
    /// A file of Markdown that the verdict is added to.
    pub job_summary: Option<PathBuf>,
}

type Render = fn(&Verdict) -> String;

pub(crate) struct OpenVerdictFiles {
    files: Vec<(OutputFile, Render)>,
    job_summary: Option<OutputFile>,
}

impl VerdictFiles {
    pub(crate) fn open(&self, permission: &Permission) -> Result<OpenVerdictFiles> {
        let wanted: [(_, _, Render); 3] = [
            (&self.markdown, Format::VerdictMarkdown, verdict_markdown),
            (&self.junit, Format::VerdictJunit, verdict_junit),
            (&self.json, Format::VerdictJson, verdict_json),
        ];
        let mut files = Vec::new();
        for (at, &(path, format, render)) in wanted.iter().enumerate() {
            let Some(path) = path else { continue };
            if wanted[..at].iter().any(|(other, ..)| other.as_ref() == Some(path))
                && !path.starts_with("/dev")
            {
                bail!("{} cannot hold two forms of the verdict", path.display());
            }
            files.push((permission.file(path, format)?, render));
        }
        // It is only added to, so nothing in it is lost.
        let open = |path| Permission::new(true).file(path, Format::VerdictMarkdown);
        let job_summary = self.job_summary.as_deref().map(open).transpose()?;
        Ok(OpenVerdictFiles { files, job_summary })
    }
}

impl OpenVerdictFiles {
    pub fn write(self, verdict: Verdict) -> Result<Verdict> {
        self.files.iter().try_for_each(|(file, render)| file.write(render(&verdict)))?;
        if let Some(file) = &self.job_summary {
            file.append(&format!("\n{}", verdict_markdown(&verdict)))?;
        }
        Ok(verdict)
    }
}
