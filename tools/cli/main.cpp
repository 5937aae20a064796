#include <csignal>
#include <exception>
#include <new>
#include <vector>

#include "model/base/error.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/heap.h"
#include "tools/cli/parse.h"
#include "tools/driver/version.h"

namespace tosim::cli {
namespace {

/// The loader calls this before the libraries' initialisers, of which SystemC's fill 3 MiB of heap.
[[gnu::used, gnu::section(".preinit_array")]] void (*const kBeforeLibraries)() = prepare_heap;

int dispatch(std::vector<std::string> words) {
  std::vector<Subcommand> commands = {run_command(),      compile_command(),   inspect_command(),
                                      check_command(),    sweep_command(),     compare_command(),
                                      config_command(),   workloads_command(), save_command(),
                                      reference_command()};
  for (Subcommand& command : install_commands()) commands.push_back(std::move(command));
  const Subcommand* command = parse(commands, std::move(words), version());
  return command != nullptr ? command->action() : 0;
}

int report(Failure failure, const std::string& message) {
  print_error(message);
  return static_cast<int>(failure);
}

}  // namespace
}  // namespace tosim::cli

int main(int argc, char** argv) {
  using tosim::Failure;
  using tosim::cli::report;
  // Passing `ulimit -f` is then a failed write like any other, which leaves no file behind.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return tosim::cli::dispatch({argv + 1, argv + argc});
  } catch (const tosim::Error& error) {
    return report(error.failure(), error.what());
  } catch (const std::bad_alloc&) {
    return report(Failure::bad_input,
                  "this machine has too little memory for the job; --timing-only needs less");
  } catch (const std::exception& error) {
    return report(Failure::fault, std::string("internal error: ") + error.what());
  }
}
