#include "sim/effects/executor.h"

#include <mutex>
#include <optional>

#include "model/base/overloaded.h"
#include "model/isa/disassembly.h"
#include "model/isa/weight_format.h"
#include "sim/effects/array_effects.h"
#include "sim/effects/blocks.h"
#include "sim/effects/memories.h"
#include "sim/effects/transfers.h"
#include "sim/effects/vector_effects.h"
#include "sim/effects/window_position.h"
#include "sim/kernels/kernels.h"

namespace tosim {
namespace {

struct Accumulators {
  CarriedSums sums;
  std::optional<Type> carried_type;  // Set between the commands of a reduction.
  std::mutex mutex;

  /// Checks that a command which resumes a reduction finds it, and notes what it will leave.
  CarriedSums& claim(Carry carry, Type type, int64_t count) {
    if (!carry.first && (carried_type != type || std::ssize(sums) != count)) {
      fail(Failure::fault, "it resumes {} sums of {}, but the command before it left {}", count,
           name_of(type),
           carried_type ? fmt::format("{} of {}", sums.size(), name_of(*carried_type)) : "none");
    }
    // The parts of a whole reduction come here at the same time.
    const std::scoped_lock lock(mutex);
    carried_type = carry.last ? std::nullopt : std::optional(type);
    return sums;
  }
};

/// How far a plain effect has come among a command's outputs.
struct OutputCount {
  int64_t of_earlier_products = 0;  // Of a batch.
  int64_t element = 0;
};

}  // namespace

struct Executor::State {
  const Program& program;
  Memories memories;
  std::vector<Accumulators> accumulators;
  std::optional<BlockCapture> capture;
  IndexChecker index_checker;

  /// Throws the error again, with the command and the element that caused it.
  [[noreturn]] void blame(int64_t index, const Command& command, const Error& error,
                          int64_t element = 0) const {
    const std::string culprit = describe_command(program, index, command);
    if (error.failure() != Failure::unpredictable) {
      fail(error.failure(), "{}: {}", culprit, error.what());
    }
    fail(Failure::unpredictable, "{}: {}; found by {}",
         describe_element(program, index, command, element), error.what(), culprit);
  }

  void multiply(const MacCommand& mac, int32_t tile, OutputCount& count) {
    const int64_t outputs = position_count(mac.window) * mac.window.channels;
    CarriedSums& sums = accumulators[tile].claim(mac.carry, mac.accumulator_type, outputs);
    uint8_t* const sram = memories.sram(tile);
    for (int64_t number = 0; number < mac.batch.value_or(MacBatch{}).count; ++number) {
      const MacCommand product = product_of_batch(mac, number);
      count.of_earlier_products = number * outputs;
      if (!run_mac_tuned(product, sram, sums)) run_mac(product, sram, sums, count.element);
    }
  }

  void apply(const Command& command, OutputCount& done) {
    int64_t& element = done.element;
    const int32_t tile = command.queue.tile;
    const auto sram = [&] { return memories.sram(tile); };
    std::visit(Overloaded{[&](const CopyCommand& copy) { run_copy(copy, memories); },
                          [&](const FillCommand& fill) { run_fill(fill, memories); },
                          [&](const IndexedCommand& indexed) {
                            run_indexed(indexed, tile, memories, element);
                          },
                          [&](const MacCommand& mac) { multiply(mac, tile, done); },
                          [&](const FourierCommand& fourier) {
                            const int64_t count = fourier.output_extent.y * fourier.output_extent.x;
                            run_fourier(fourier, sram(),
                                        accumulators[tile].claim(fourier.carry, Type::fp32, count));
                          },
                          [&](const ChainCommand& chain) {
                            if (!run_chain_tuned(chain, sram())) run_chain(chain, sram(), element);
                          },
                          [&](const ReduceCommand& reduce) {
                            if (!run_reduce_tuned(reduce, sram()))
                              run_reduce(reduce, sram(), element);
                          },
                          [&](const PoolCommand& pool) {
                            if (!run_pool_tuned(pool, sram())) run_pool(pool, sram(), element);
                          },
                          [&](const ResizeCommand& resize) {
                            if (!run_resize_tuned(resize, sram())) run_resize(resize, sram());
                          },
                          [](const auto& /*control*/) {}},
               command.operation);
  }
};

Executor::Executor(const Program& program, Dram& dram, bool capture)
    : state_(new State{.program = program,
                       .memories = Memories(program, dram),
                       .accumulators = std::vector<Accumulators>(program.config.tiles)}) {
  if (capture) state_->capture.emplace(program);
}

Executor::~Executor() = default;

void Executor::execute(int64_t index, const Command& command) {
  apply(index, command);
  capture(index, command);
}

void Executor::apply(int64_t index, const Command& command) {
  OutputCount done;
  try {
    state_->apply(command, done);
  } catch (const Error& error) {
    state_->blame(index, command, error, done.of_earlier_products + done.element);
  }
}

void Executor::capture(int64_t index, const Command& command) {
  if (state_->capture) state_->capture->capture(index, command, state_->memories);
}

void Executor::check_transfer(int64_t index, const Command& command) {
  int64_t element = 0;
  try {
    state_->index_checker.check(command, state_->memories, element);
  } catch (const Error& error) {
    state_->blame(index, command, error, element);
  }
}

void Executor::finish_transfer(int64_t index, const Command& command) {
  const auto* copy = std::get_if<CopyCommand>(&command.operation);
  if (copy == nullptr || copy->coded_bytes == 0) return;
  try {
    for (const Location& target : copy->targets)
      decode_into(target, *copy, target, state_->memories);
  } catch (const Error& error) {
    state_->blame(index, command, error);
  }
}

uint8_t* Executor::l2() { return state_->memories.on_chip(kL2); }

uint8_t* Executor::sram(int32_t tile) { return state_->memories.sram(tile); }

std::vector<CapturedTensor> Executor::take_captured() {
  return state_->capture ? state_->capture->take() : std::vector<CapturedTensor>();
}

}  // namespace tosim
