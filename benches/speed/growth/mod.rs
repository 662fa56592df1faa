//! What ten times the work costs, for the shapes in which a cost could grow with the square.

mod cases;
mod stores;

use anyhow::{Result, ensure};

use crate::git::git;
use crate::project::{BINARY, Cost, Project, flush_disks};
use cases::{CASES, Case};

const ROUNDS: usize = 3;

pub fn measure() -> Result<()> {
    println!("| Work | From | Processor time | Times | Peak memory | Times |");
    println!("|---|---|---|---|---|---|");
    // Some file systems make files slowly just after many were deleted, so no project is removed before the end.
    let mut used = Vec::new();
    for case in &CASES {
        let (small, large) = median_costs(case, &mut used)?;
        println!(
            "| {} | {} | {:.3} s to {:.3} s | {:.1} | {} MB to {} MB | {:.0} |",
            case.name,
            case.size,
            small.seconds,
            large.seconds,
            large.seconds / small.seconds,
            small.megabytes,
            large.megabytes,
            large.megabytes as f64 / small.megabytes as f64,
        );
    }
    Ok(())
}

/// At the smaller size and at the larger. They run in turns, so that a busy spell of the machine falls on both.
fn median_costs(case: &Case, used: &mut Vec<Project>) -> Result<(Cost, Cost)> {
    let mut small = Vec::new();
    let mut large = Vec::new();
    for _ in 0..ROUNDS {
        for (size, costs) in [(case.size, &mut small), (10 * case.size, &mut large)] {
            let project = Project::empty(".claude/memory")?;
            costs.push(cost_of(case, &project, size)?);
            used.push(project);
        }
    }
    Ok((median(small), median(large)))
}

fn median(mut costs: Vec<Cost>) -> Cost {
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    costs.swap_remove(ROUNDS / 2)
}

fn cost_of(case: &Case, project: &Project, size: usize) -> Result<Cost> {
    git(&project.root, &["init", "--quiet"])?;
    (case.write)(project, size)?;
    for args in case.untimed {
        project.run(&[&[BINARY], *args].concat())?;
    }
    flush_disks()?;
    let mut total = Cost::default();
    for args in case.timed {
        let cost = project.cost(&[&[BINARY], *args].concat())?;
        total = Cost { seconds: total.seconds + cost.seconds, megabytes: total.megabytes.max(cost.megabytes) };
    }
    let done = (case.done)(project)?;
    ensure!(done == size, "{}: only {done} of {size} were done", case.name);
    Ok(total)
}
