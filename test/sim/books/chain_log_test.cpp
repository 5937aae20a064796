#include <gmock/gmock.h>

#include <algorithm>

#include "test/sim/timed_commands.h"
#include "test/support/running.h"

namespace tosim {
namespace {

using testing::ElementsAre;

constexpr int64_t kSetUp = 4;
/// Two crossings, and the latencies of the DRAM and the SRAM.
constexpr int64_t kEmptyTrip = 4 + 100 + 4 + 2;
constexpr int64_t kSignal = 4;

/// The commands that the chain passes, in order.
std::vector<int64_t> commands_on(const std::vector<ChainLink>& chain) {
  std::vector<int64_t> commands;
  for (const ChainLink& link : chain) {
    if (link.command >= 0 && (commands.empty() || commands.back() != link.command))
      commands.push_back(link.command);
  }
  return commands;
}

CriticalPath path_of(const std::vector<Command>& commands, const Config& config = {}) {
  const Statistics run = time_commands(commands, config);
  EXPECT_EQ(run.critical_path.total_cycles(), run.cycles);
  return run.critical_path;
}

TEST(ChainLog, ALongLoadWaitsForTheDramAndOnceForLatency) {
  const std::vector<Command> commands = {load_command(65536)};
  const CriticalPath path = path_of(commands);
  // The commands' fetch holds the port for one cycle, and is otherwise latency too.
  const int64_t fetch_port_cycles = fetch_cycles(commands) - (4 + 100 + 4);
  EXPECT_EQ(path[Resource::latency], (4 + 100 + 4) + kSetUp + kEmptyTrip);
  // The last burst's beats and its access to the SRAM follow its time on the port.
  EXPECT_EQ(path[Resource::dram], fetch_port_cycles + 65536 / 32 + 256 / 64 + 1);
  EXPECT_EQ(path[Resource::command_processor], issue_cycles_of(commands[0]));
}

TEST(ChainLog, ALoadWaitsForWhateverIsNarrowestOnItsWay) {
  const auto bottleneck = [](std::initializer_list<const char*> settings) {
    return path_of({load_command(65536)}, config_with(settings)).bottleneck();
  };
  EXPECT_EQ(bottleneck({"interconnect.link_bytes_per_cycle=8"}), Resource::interconnect);
  EXPECT_EQ(bottleneck({"dma.outstanding_bursts=4"}), Resource::latency);
  EXPECT_EQ(bottleneck({"sram.banks=1", "sram.bank_width_bytes=8"}), Resource::sram);
}

TEST(ChainLog, AWaitLeadsToTheProducerAndSkipsWorkThatWasHidden) {
  // The sums end long before the load, and the product has to wait for that.
  const std::vector<Command> commands = {
      row_sums_command(1, 64), load_command(8192), signal_command(kDmaQueue),
      wait_command(kMacQueue, kDmaQueue, 1), product_command(1000, 32, 32)};
  EXPECT_THAT(commands_on(chain_of(commands)), ElementsAre(1, 4));
  const CriticalPath path = path_of(commands);
  EXPECT_EQ(path[Resource::vector], 0);
  const UnitStatistics array = unit_of(time_commands(commands), kMacQueue);
  EXPECT_EQ(path[Resource::mac_array],
            array.busy_cycles + array.stalled(Stall::output_stage) + array.stalled(Stall::drain));
  EXPECT_EQ(path[Resource::command_processor],
            issue_cycles_of(commands[0]) + issue_cycles_of(commands[1]) + kSignal);
}

TEST(ChainLog, ABusyDramIsNotBlamedWhileTheArrayIsSlower) {
  const std::vector<Command> commands = {product_command(2000, 32, 32),
                                         load_command(60000, 400000)};
  EXPECT_THAT(commands_on(chain_of(commands)), ElementsAre(0));
}

TEST(ChainLog, AFullQueueLeadsToTheUnitThatHeldTheProcessorUp) {
  // The third product enters the queue when the first has ended, and only then can the load issue.
  const Command product = product_command(500, 32, 32);
  const std::vector<Command> commands = {product, product, product, load_command(65536, 200000)};
  for (const char* groups :
       {"command_processor.group_tiles=0", "command_processor.group_tiles=2"}) {
    const Config config = config_with({"command_processor.queue_depth=1", groups});
    EXPECT_THAT(commands_on(chain_of(commands, config)), ElementsAre(0, 3));
  }
}

TEST(ChainLog, SlowIssuingIsTheCommandProcessors) {
  const std::vector<Command> commands(5, load_command(64));
  const Config config = config_with({"command_processor.issue_cycles=1000"});
  EXPECT_THAT(commands_on(chain_of(commands, config)), ElementsAre(4));
  EXPECT_GE(path_of(commands, config)[Resource::command_processor], 5 * 1000);
}

TEST(ChainLog, TheChainGoesOnAcrossABarrierWithoutAGap) {
  const std::vector<Command> commands = {load_command(4096), row_sums_command(1, 64),
                                         barrier_command(), product_command(100, 32, 32)};
  const std::vector<ChainLink> chain = chain_of(commands);
  EXPECT_THAT(commands_on(chain), ElementsAre(0, 3));
  int64_t cycle = 0;
  for (const ChainLink& link : chain) {
    EXPECT_EQ(link.start_cycle, cycle);
    cycle = link.end_cycle;
  }
  EXPECT_EQ(cycle, time_commands(commands).cycles);
}

}  // namespace
}  // namespace tosim
