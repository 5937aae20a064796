#include "sim/hazards/hazard_checker.h"

#include <algorithm>
#include <list>

#include "model/base/spelling.h"
#include "model/isa/access_history.h"
#include "model/isa/disassembly.h"
#include "model/isa/encoding.h"
#include "model/isa/validation.h"
#include "model/isa/vector_clocks.h"
#include "sim/hazards/byte_set.h"

namespace tosim {
namespace {

/// A command that stands at or behind a wait whose signal has not been seen yet.
struct HeldCommand {
  int64_t index = 0;
  Command command;
};

struct MemoryHistory {
  explicit MemoryHistory(int64_t memory_bytes) : reads(memory_bytes), writes(memory_bytes) {}

  ByteSet written;
  AccessHistory reads;  // Since the last barrier.
  AccessHistory writes;
};

const char* verb(bool writes) { return writes ? "writes" : "reads"; }

/// The first command of the stream that writes a byte, described; or else nothing.
std::string find_writer(const Program& program, Location byte) {
  const Access wanted{.space = byte.space, .address = byte.address, .run_bytes = 1};
  std::vector<Access> accesses;
  for (int64_t index = 0, offset = 0; offset < program.stream.size(); ++index) {
    const Command command = decode_command(program.stream.span(), offset);
    validate_command(program, index, command);
    list_accesses(command, accesses);
    for (const Access& access : accesses) {
      if (access.writes && overlap(access, wanted))
        return describe_command(program, index, command);
    }
  }
  return {};
}

}  // namespace

class HazardChecker::State {
 public:
  explicit State(const Program& program)
      : program_(program),
        units_(static_cast<int32_t>(kFirstDmaUnit + program.config.dma.channels)),
        queues_(static_cast<int32_t>(program.config.tiles) * units_),
        clocks_(queues_),
        held_(queues_) {
    for (Space space = kL2; space < program.config.tiles; ++space)
      memories_.emplace_back(program.config.sram.size_bytes);
  }

  ByteSet& written(Space space) { return history_of(space).written; }

  void observe(int64_t index, const Command& command) {
    if (std::holds_alternative<BranchCommand>(command.operation) ||
        std::holds_alternative<RepeatCommand>(command.operation)) {
      return pass_barrier(index, command);
    }
    const int32_t queue = number_of(command.queue);
    if (!held_[queue].empty() || !can_pass(command)) {
      if (held_[queue].empty()) held_queues_.push_back(queue);
      held_[queue].push_back({.index = index, .command = command});
      return;
    }
    pass(index, command);
    if (std::holds_alternative<SignalCommand>(command.operation)) release_held();
  }

  void check_outputs() {
    for (const ProgramTensor& output : program_.outputs) {
      const Access access{.address = output.address, .run_bytes = output.tensor.byte_count()};
      if (const auto missing = written(kDram).find_missing(access)) {
        fail(Failure::fault, "no command writes byte {} of output {}, at {}",
             *missing - output.address, quote(output.tensor.name),
             to_text(Location{.space = kDram, .address = *missing}));
      }
    }
  }

 private:
  /// The flash has the DRAM's addresses.
  MemoryHistory& history_of(Space space) {
    return memories_[(is_external(space) ? kDram : space) - kL2];
  }
  int32_t number_of(Queue queue) const { return queue.tile * units_ + queue.unit; }

  bool can_pass(const Command& command) const {
    const auto* wait = std::get_if<WaitCommand>(&command.operation);
    return wait == nullptr || wait->count <= clocks_.signal_count(number_of(wait->producer));
  }

  void pass(int64_t index, const Command& command) {
    const int32_t queue = number_of(command.queue);
    if (const auto* wait = std::get_if<WaitCommand>(&command.operation)) {
      return clocks_.wait(queue, number_of(wait->producer), static_cast<int32_t>(wait->count));
    }
    if (std::holds_alternative<SignalCommand>(command.operation)) return clocks_.signal(queue);
    list_accesses(command, accesses_);
    for (const Access& access : accesses_) {
      if (access.writes) {
        check_spares_constants(index, command, access);
      } else {
        check_written(index, command, access);
      }
    }
    // Bytes that no command writes cannot conflict.
    std::erase_if(accesses_, [&](const Access& access) { return lies_in_constants(access); });
    // All are checked before any is recorded, since a command does not conflict with itself.
    for (const Access& access : accesses_) check_order(index, command, access);
    for (const Access& access : accesses_) record(index, queue, access);
  }

  /// Passes a queue's held commands, up to a wait that still lacks its signal. True if it passed
  /// any.
  bool release(int32_t queue) {
    std::list<HeldCommand>& held = held_[queue];
    const size_t count = held.size();
    while (!held.empty() && can_pass(held.front().command)) {
      pass(held.front().index, held.front().command);
      held.pop_front();
    }
    return held.size() < count;
  }

  /// A released command may be a signal that releases others in turn.
  void release_held() {
    bool has_released = true;
    while (has_released) {
      has_released = false;
      for (const int32_t queue : held_queues_) {
        if (release(queue)) has_released = true;
      }
    }
    std::erase_if(held_queues_, [&](int32_t queue) { return held_[queue].empty(); });
  }

  void pass_barrier(int64_t index, const Command& command) {
    // With commands still held, the queues never drain: that is a deadlock, and not a hazard.
    if (!held_queues_.empty()) return;
    clocks_ = VectorClocks(queues_);
    for (MemoryHistory& memory : memories_) {
      memory.reads.clear();
      memory.writes.clear();
    }
    list_accesses(command, accesses_);
    for (const Access& access : accesses_) check_written(index, command, access);
  }

  bool lies_in_constants(const Access& access) const {
    return is_external(access.space) && access.address < program_.constant_bytes &&
           access.end() <= program_.constant_bytes;
  }

  void check_spares_constants(int64_t index, const Command& command, const Access& write) const {
    if (write.space != kDram || write.address >= program_.constant_bytes) return;
    fail(Failure::fault, "hazard: {} writes {}, but the constants reach up to {:#x}",
         describe_command(program_, index, command), to_text(write), program_.constant_bytes);
  }

  void check_written(int64_t index, const Command& command, const Access& access) {
    const ByteSet& bytes = written(access.space);
    // Which bytes an inexact access reads is not known, so it passes if it may have read written
    // ones.
    if (!access.exact && bytes.has_any(access.address, access.end())) return;
    const std::optional<int64_t> missing = bytes.find_missing(access);
    if (!missing) return;
    const Location byte{.space = access.space, .address = *missing};
    const std::string writer = find_writer(program_, byte);
    fail(Failure::fault, "hazard: {} reads {}, but nothing has written {}; {}",
         describe_command(program_, index, command), to_text(access), to_text(byte),
         writer.empty() ? "no command does"
                        : fmt::format("{} does, but no semaphore puts it first", writer));
  }

  void check_order(int64_t index, const Command& command, const Access& access) {
    const int32_t queue = number_of(command.queue);
    const auto known_count = [&](int32_t other) { return clocks_.known_count(queue, other); };
    const auto check_against = [&](AccessHistory& history, bool writes) {
      history.for_each_suspect(access, known_count, [&](int32_t other, const AccessLog& log) {
        const auto conflict = log.find_conflict(access, known_count(other));
        if (!conflict) return;
        fail(Failure::fault, "hazard: {} {} {} and {} {} {}, but no semaphore orders them",
             describe_command(program_, conflict->command), verb(writes), to_text(conflict->access),
             describe_command(program_, index, command), verb(access.writes), to_text(access));
      });
    };
    MemoryHistory& memory = history_of(access.space);
    if (access.writes) check_against(memory.reads, /*writes=*/false);
    check_against(memory.writes, /*writes=*/true);
  }

  void record(int64_t index, int32_t queue, const Access& access) {
    MemoryHistory& memory = history_of(access.space);
    if (access.writes) memory.written.insert(access);
    const int32_t next_signal = clocks_.signal_count(queue) + 1;
    (access.writes ? memory.writes : memory.reads).append(queue, access, index, next_signal);
  }

  const Program& program_;
  int32_t units_;  // In a tile.
  int32_t queues_;
  VectorClocks clocks_;
  std::vector<MemoryHistory> memories_;       // The L2, the DRAM, then each SRAM.
  std::vector<std::list<HeldCommand>> held_;  // For each queue.
  std::vector<int32_t> held_queues_;          // Those that hold any command.
  std::vector<Access> accesses_;
};

HazardChecker::HazardChecker(const Program& program) : state_(std::make_unique<State>(program)) {
  for (const ConstantSegment& segment : program.constants) {
    preload(segment.address, segment.data.size());
  }
  for (const ProgramTensor& input : program.inputs)
    preload(input.address, input.tensor.byte_count());
}

HazardChecker::~HazardChecker() = default;

void HazardChecker::preload(int64_t address, int64_t size_bytes) {
  state_->written(kDram).insert(address, address + size_bytes);
}

void HazardChecker::observe(int64_t index, const Command& command) {
  state_->observe(index, command);
}

void HazardChecker::finish() { state_->check_outputs(); }

void check_straight_program(const Program& program) {
  HazardChecker checker(program);
  for (int64_t index = 0, offset = 0; offset < program.stream.size(); ++index)
    checker.observe(index, decode_command(program.stream.span(), offset));
  checker.finish();
}

}  // namespace tosim
