//! Runs a job unless the store has its result, and says what that result shows.

use super::job::SandboxJob;
use super::run::side_name;
use super::session::Sandbox;
use super::symptom;
use crate::code::error::{Error, Result};
use crate::code::finding::{Probe, ProbeRun};
use crate::code::text::digest;
use crate::git::ObjectId;
use crate::process::Ending;
use crate::store::StoredRun;

impl Sandbox<'_> {
    /// The result of a job, which is searched for the probe's symptom. `what` is the job's name in the
    /// progress.
    pub(super) fn result_of(
        &self,
        job: &SandboxJob,
        probe: &Probe,
        what: &str,
    ) -> Result<StoredRun> {
        let key = self.key_of(job, probe);
        let store = self.subject.store;
        if self.subject.config.budget.use_cache
            && let Some(stored) = store.and_then(|store| store.run(&key))
        {
            tracing::debug!(what, "the stored run is used");
            return Ok(stored);
        }
        if self.is_out_of_time() {
            let cause = "the probes have taken all the time that one review has for them";
            return Err(Error::usage(cause, "run the same command again to go on"));
        }

        self.subject
            .progress
            .stage(&format!("running {what} at the {}", side_name(job.side)));
        let ran = self.run(job)?;
        let symptom_at = symptom::find(probe, &ran.output);
        let (exit, fault) = match ran.ending {
            Ending::Exited(status) => {
                // What a setup makes of a patch is not the probe's doing.
                let edited = ran.edited.filter(|_| job.edits.is_empty());
                (
                    status.code(),
                    edited.map(|path| format!("changed {path}, which it is to test")),
                )
            }
            Ending::TimedOut => (None, Some(format!("ran for over {} s", job.time.as_secs()))),
            Ending::Stopped(why) => (None, Some(why)),
        };
        let result = StoredRun {
            run: ProbeRun {
                exit,
                output: symptom::excerpt(&ran.output, symptom_at),
            },
            has_symptom: symptom_at.is_some(),
            fault,
        };
        if let Some(store) = store {
            store.save_run(&key, result.clone());
        }
        Ok(result)
    }

    /// A digest of all that shapes a job's result.
    fn key_of(&self, job: &SandboxJob, probe: &Probe) -> String {
        let tree = self
            .subject
            .trees
            .id_of(job.side)
            .map_or("", ObjectId::as_str);
        let files = job.files.iter().flat_map(|(path, text)| [path, text]);
        let edits = job
            .edits
            .iter()
            .flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
        let seconds = job.time.as_secs().to_string();
        digest([
            &self.run_key,
            tree,
            job.command,
            &probe.symptom,
            &seconds,
            &digest(files),
            &digest(edits),
        ])
    }
}
