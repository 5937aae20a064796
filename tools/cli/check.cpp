#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "model/base/limits.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/junit.h"
#include "tools/cli/shared_options.h"
#include "tools/driver/check_case.h"
#include "tools/driver/outputs.h"
#include "tools/driver/workers.h"

namespace tosim::cli {
namespace {

namespace fs = std::filesystem;

/// Starts a worker's answer that is no verdict on its case. No message starts with it.
constexpr char kWriteFailure = '\0';

struct CheckArguments {
  std::vector<std::string> paths;
  ConfigChoice config;
  int64_t jobs = 0;
  std::string junit_path;
  std::string dump_folder;
};

std::vector<fs::path> find_cases(const std::vector<std::string>& paths) {
  std::vector<fs::path> cases;
  for (const std::string& path : paths) {
    std::error_code error;
    std::set<fs::path> found;
    if (fs::is_regular_file(path, error)) found.insert(path);
    for (fs::recursive_directory_iterator entry(path, error), end; entry != end;
         entry.increment(error)) {
      if (entry->path().filename() == "desc.json") found.insert(entry->path());
    }
    if (found.empty())
      fail(Failure::bad_input, "{} has no test case: {}", path,
           error ? error.message() : "a case is a folder with a desc.json");
    cases.insert(cases.end(), found.begin(), found.end());
  }
  return cases;
}

SourceFiles sources_of(const std::vector<fs::path>& cases, const ConfigChoice& config) {
  SourceFiles sources;
  sources.add(config.file());
  for (const fs::path& path : cases) {
    try {
      sources.add(files_of(read_case(path)));
    } catch (const Error&) {
      sources.add(path);  // The case fails in its turn.
    }
  }
  return sources;
}

/// What is wrong with the case, or else kWriteFailure and why its tensors could not be saved.
std::string check_and_dump(const std::string& path, const ConfigChoice& config,
                           const std::string& dump_folder, const SourceFiles& sources) {
  const CaseVerdict verdict = check_case(path, config);
  try {
    if (!dump_folder.empty()) write_outputs(tensor_files(dump_folder, verdict.tensors), sources);
  } catch (const Error& error) {
    return kWriteFailure + std::string(error.what());
  }
  return verdict.problem;
}

int check(const CheckArguments& arguments) {
  resolve_config(arguments.config);
  const std::vector<fs::path> cases = find_cases(arguments.paths);
  const bool writes = !arguments.junit_path.empty() || !arguments.dump_folder.empty();
  const SourceFiles sources = writes ? sources_of(cases, arguments.config) : SourceFiles();
  require_writable({arguments.junit_path}, arguments.dump_folder, sources);
  std::vector<CaseResult> results;
  for (const fs::path& path : cases)
    results.push_back(
        {path.filename() == "desc.json" && path.has_parent_path() ? path.parent_path() : path});
  const auto dump_folder = [&](int64_t job) {
    if (arguments.dump_folder.empty() || cases.size() == 1) return arguments.dump_folder;
    return fmt::format("{}/{}-{}", arguments.dump_folder, job,
                       fs::path(results[job].name).filename().string());
  };
  ProgressLine progress;
  double done = 0;
  run_jobs({std::ssize(cases), arguments.jobs,
            [&](int64_t job) {
              return check_and_dump(cases[job], arguments.config, dump_folder(job), sources);
            },
            [&](int64_t job, bool /*has_result*/, const std::string& problem) {
              if (problem.starts_with(kWriteFailure))
                fail(Failure::bad_input, "{}", problem.substr(1));
              results[job].problem = problem;
              progress.update("Checking", ++done / static_cast<double>(cases.size()));
            }});
  progress.clear();
  int64_t failures = 0;
  for (const auto& [name, problem] : results) {
    if (problem.empty()) continue;
    ++failures;
    print(fmt::format("FAIL {}: {}\n", name, problem));
  }
  if (!arguments.junit_path.empty())
    write_outputs(std::vector{text_file(arguments.junit_path, junit_report(results))}, sources);
  print(fmt::format("{} passed, {} failed\n", std::ssize(results) - failures, failures));
  return failures == 0 ? 0 : static_cast<int>(Failure::mismatch);
}

}  // namespace

Subcommand check_command() {
  const auto arguments = std::make_shared<CheckArguments>();
  Subcommand command{
      .name = "check",
      .summary = "Run test cases and compare them with their expected results",
      .options = {{"PATH", "", "A desc.json, or a folder with cases below it", &arguments->paths,
                   true},
                  {"-j,--jobs", "N", "Processes to use (default: one a core)", &arguments->jobs,
                   false, 0, limits::kWorkers},
                  {"--junit", "FILE", "Write the results as JUnit XML", &arguments->junit_path},
                  {"--dump", "DIR", "Save each case's intermediate tensors",
                   &arguments->dump_folder}},
      .action = [arguments] { return check(*arguments); }};
  add_config_options(command, arguments->config);
  return command;
}

}  // namespace tosim::cli
