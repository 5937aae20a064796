// The simulator's entry point. It sees a program, a config and the inputs, and nothing of the graph
// that the program came from. One run gives the outputs, the statistics and, if asked, the events.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/limits.h"
#include "model/config/config.h"
#include "model/isa/program.h"
#include "model/stats/events.h"
#include "model/stats/statistics.h"
#include "model/tensor/tensor.h"
#include "sim/effects/executor.h"
#include "sim/timing/memory/dram_access.h"

namespace tosim {

struct Progress {
  int64_t cycle = 0;
  double fraction = 0;  ///< Of the command stream, 0 to 1. A loop takes it back.
};

/// The access as a line of a DRAMsim3 trace, such as "0x1F40 READ 212\n".
std::string dram_trace_line(const DramAccess& access);

/// How the NPU's parts are joined. Both ways give the same outputs and statistics.
enum class Wiring : uint8_t {
  sockets,  ///< As SystemC modules, with the bytes in TLM-2.0 payloads.
  direct,   ///< By plain calls, with each command's whole effect applied when it starts.
};

/// In the order of Wiring.
std::vector<std::string> wiring_names();
/// In any letter case. Another name is Failure::bad_input.
Wiring wiring_named(std::string_view name);

class SocketMonitor;
/// Makes a module that is to sit between two sockets, and see all that passes.
using MonitorFactory = std::function<std::unique_ptr<SocketMonitor>(const std::string& name)>;

/// None of these changes a cycle.
struct SimulationOptions {
  /// Skips the effect of every command whose result reaches no branch or index; there are no
  /// outputs then.
  bool timing_only = false;
  std::optional<Wiring> wiring;  ///< By default direct for a timing-only run, and else sockets.
  bool check_hazards = true;
  /// For the values of a run with the hazard check; by default, one on each core.
  std::optional<int64_t> threads;
  bool record_events = false;
  bool record_waveforms = false;  ///< The events, with the queues' depths and the semaphores.
  bool capture_tensors = false;   ///< Keeps the values of Program::intermediates.
  /// How often one branch may go back in an inference. Past it: Failure::bad_input.
  int64_t loop_limit = limits::kDefaultLoopIterations;
  /// Called every few commands. To cancel the run, throw: simulate() passes the exception on.
  std::function<void(const Progress&)> on_progress;
  DramObserver on_dram_access;  ///< Called in time order.
  /// Shown the DRAM before the first command and after the last.
  std::function<void(const Program&, Dram&)> on_start;
  std::function<void(const Program&, Dram&)> on_finish;
  MonitorFactory monitor_sockets;
};

/// The wiring that the options ask for.
inline Wiring wiring_of(const SimulationOptions& options) {
  return options.wiring.value_or(options.timing_only ? Wiring::direct : Wiring::sockets);
}

struct SimulationResult {
  std::vector<Tensor> outputs;  ///< In the program's order.
  Statistics statistics;
  Events events;                         ///< Empty unless recorded.
  std::vector<CapturedTensor> captured;  ///< Empty unless captured.
};

/// Whether a timing-only run needs the values of the inputs: they reach a branch or an index.
bool timing_needs_inputs(const Program& program);

/// Runs a program on an NPU whose structural keys equal those it was compiled for. `inputs` are in
/// the program's order and have its types and shapes; a timing-only run that does not need them
/// may leave them out. A process may run any number of simulations, but one at a time. A
/// config whose DRAM is `external` needs a platform, and is Failure::bad_input here.
SimulationResult simulate(const Program& program, const Config& config,
                          std::span<const Tensor> inputs, const SimulationOptions& options = {});

}  // namespace tosim
