#include <memory>
#include <string>

#include "model/base/limits.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/explore/slurm.h"
#include "tools/explore/sweep.h"

namespace tosim::cli {
namespace {

struct SweepArguments {
  std::string path;
  std::string folder;
  SweepOptions options;
  int64_t slurm_tasks = 0;
};

int sweep(const SweepArguments& arguments) {
  const Sweep sweep = read_sweep(arguments.path);
  SweepOptions options = arguments.options;
  if (options.shard >= options.shards)
    fail(Failure::bad_input, "--shard is {}, and must be below --shards, which is {}",
         options.shard, options.shards);
  ProgressLine progress;
  options.on_note = [&](const std::string& note) {
    progress.clear();
    print_note(note);
  };
  options.on_news = [&](const std::string& line) {
    progress.clear();
    print_news(line);
  };
  options.on_progress = [&](double done) {
    progress.update(sweep.search ? "Searching" : "Sweeping", done);
  };
  if (arguments.slurm_tasks > 0)
    run_on_slurm(sweep, arguments.path, arguments.folder, arguments.slurm_tasks, options);
  const SweepSummary summary = run_sweep(sweep, arguments.folder, options);
  progress.clear();
  print(summary.text);
  return summary.mismatches > 0 ? static_cast<int>(Failure::mismatch) : 0;
}

}  // namespace

Subcommand sweep_command() {
  const auto arguments = std::make_shared<SweepArguments>();
  SweepOptions& options = arguments->options;
  return {
      .name = "sweep",
      .summary = "Run models over a grid of configs, or search one, and find the Pareto front",
      .footer = "A sweep that was stopped goes on where it was when it is run again.",
      .options = {{"SWEEP", "", "A YAML file with the models and the keys to vary",
                   &arguments->path, true},
                  {"-o,--output", "DIR", "Gets designs.csv, results.csv, report.html and sweep.log",
                   &arguments->folder, true},
                  {"-j,--jobs", "N", "Processes to use (default: one a core)", &options.jobs, false,
                   0, limits::kWorkers},
                  {"--check", "", "Also check the values at every point", &options.check_values},
                  {"--slurm", "N", "Run as a Slurm job array of N tasks, wait, and merge",
                   &arguments->slurm_tasks, false, 1, limits::kSweepPoints},
                  {"--shards", "N", "Cut the sweep into N parts, for another scheduler",
                   &options.shards, false, 1, limits::kSweepPoints},
                  {"--shard", "I", "Run only part I, from 0; a run without these merges",
                   &options.shard}},
      .action = [arguments] { return sweep(*arguments); }};
}

}  // namespace tosim::cli
