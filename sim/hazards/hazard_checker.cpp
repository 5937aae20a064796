#include "sim/hazards/hazard_checker.h"

#include <algorithm>
#include <list>
#include <utility>

#include "model/base/spelling.h"
#include "model/isa/access_log.h"
#include "model/isa/disassembly.h"
#include "model/isa/encoding.h"
#include "model/isa/validation.h"
#include "model/isa/vector_clocks.h"
#include "sim/hazards/byte_set.h"

namespace tosim {
namespace {

struct QueueLog {
  int32_t queue;
  AccessLog log;
};

struct MemoryHistory {
  ByteSet written;
  std::vector<QueueLog> reads;  // Since the last barrier, for the queues that have any.
  std::vector<QueueLog> writes;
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
        memories_(program.config.tiles + 1),
        held_(queues_) {}

  ByteSet& written(Space space) { return memories_[space - kDram].written; }

  void observe(int64_t index, const Command& command) {
    if (std::holds_alternative<BranchCommand>(command.operation) ||
        std::holds_alternative<RepeatCommand>(command.operation)) {
      return pass_barrier(index, command);
    }
    const int32_t queue = number_of(command.queue);
    if (!held_[queue].empty() || !can_pass(command)) {
      if (held_[queue].empty()) held_queues_.push_back(queue);
      held_[queue].emplace_back(index, command);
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
             to_text(Location{kDram, *missing}));
      }
    }
  }

 private:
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
    // Bytes that no command writes cannot conflict.
    std::erase_if(accesses_, [&](const Access& access) {
      if (!access.writes) check_written(index, command, access);
      return is_constant(index, command, access);
    });
    for (const Access& access : accesses_) check_order(index, command, access);
    for (const Access& access : accesses_) record(index, queue, access);
  }

  void release_held() {
    for (bool progress = !held_queues_.empty(); std::exchange(progress, false);) {
      for (const int32_t queue : held_queues_) {
        for (auto& held = held_[queue]; !held.empty() && can_pass(held.front().second);) {
          pass(held.front().first, held.front().second);
          held.pop_front();
          progress = true;
        }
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

  bool is_constant(int64_t index, const Command& command, const Access& access) const {
    if (access.space != kDram || access.address >= program_.constant_bytes) return false;
    if (access.writes) {
      fail(Failure::fault, "hazard: {} writes {}, but the constants reach up to {:#x}",
           describe_command(program_, index, command), to_text(access), program_.constant_bytes);
    }
    return access.end() <= program_.constant_bytes;
  }

  void check_written(int64_t index, const Command& command, const Access& access) {
    const ByteSet& bytes = written(access.space);
    if (!access.exact && bytes.has_any(access.address, access.end())) return;
    const std::optional<int64_t> missing = bytes.find_missing(access);
    if (!missing) return;
    const Location byte{access.space, *missing};
    const std::string writer = find_writer(program_, byte);
    fail(Failure::fault, "hazard: {} reads {}, but nothing has written {}; {}",
         describe_command(program_, index, command), to_text(access), to_text(byte),
         writer.empty() ? "no command does"
                        : fmt::format("{} does, but no semaphore puts it first", writer));
  }

  void check_order(int64_t index, const Command& command, const Access& access) const {
    const int32_t queue = number_of(command.queue);
    const auto check_against = [&](const std::vector<QueueLog>& logs, bool writes) {
      for (const auto& [other, log] : logs) {
        const auto conflict = log.find_conflict(access, clocks_.known_count(queue, other));
        if (!conflict) continue;
        fail(Failure::fault, "hazard: {} {} {} and {} {} {}, but no semaphore orders them",
             describe_command(program_, conflict->command), verb(writes), to_text(conflict->access),
             describe_command(program_, index, command), verb(access.writes), to_text(access));
      }
    };
    const MemoryHistory& memory = memories_[access.space - kDram];
    if (access.writes) check_against(memory.reads, false);
    check_against(memory.writes, true);
  }

  void record(int64_t index, int32_t queue, const Access& access) {
    MemoryHistory& memory = memories_[access.space - kDram];
    if (access.writes) memory.written.insert(access);
    std::vector<QueueLog>& logs = access.writes ? memory.writes : memory.reads;
    auto own = std::find_if(logs.begin(), logs.end(),
                            [&](const QueueLog& each) { return each.queue == queue; });
    if (own == logs.end()) own = logs.insert(own, {queue, {}});
    own->log.append(access, index, clocks_.signal_count(queue) + 1);
  }

  const Program& program_;
  int32_t units_;  // In a tile.
  int32_t queues_;
  VectorClocks clocks_;
  std::vector<MemoryHistory> memories_;  // The DRAM, then each SRAM.
  /// For each queue, the commands from a wait whose signal has not been seen yet.
  std::vector<std::list<std::pair<int64_t, Command>>> held_;
  std::vector<int32_t> held_queues_;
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

}  // namespace tosim
