// Runs a sweep's shards as a Slurm job array, and waits for it. sbatch takes the partition and the
// like from its SBATCH_ variables. The nodes must share this program, the sweep and the folder.
#pragma once

#include <cstdint>
#include <string>

#include "tools/explore/sweep.h"

namespace tosim {

/// Submits at most `most_tasks`: no more than have work, nor than the cluster allows. A signal that
/// ends this process cancels the job first.
void run_on_slurm(const Sweep& sweep, const std::string& sweep_path, const std::string& folder,
                  int64_t most_tasks, const SweepOptions& options);

}  // namespace tosim
