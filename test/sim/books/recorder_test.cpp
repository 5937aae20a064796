#include "sim/books/recorder.h"

#include <gtest/gtest.h>

#include "model/isa/encoding.h"
#include "test/sim/timed_commands.h"
#include "test/sim/timing/bench.h"
#include "test/support/running.h"

namespace tosim {
namespace {

TEST(Recorder, RefusesACycleThatIsBookedTwiceOrNotAtAll) {
  TimingBench bench;
  bench.recorder.add_span({.start_cycle = 0, .end_cycle = 10});
  EXPECT_ANY_THROW(bench.recorder.add_idle(0, 9, 20));
  EXPECT_ANY_THROW(bench.recorder.add_idle(0, 11, 20));
  EXPECT_ANY_THROW(bench.recorder.finish(10)) << "the other units have booked nothing";
}

TEST(LiveBuffers, ABufferLivesFromItsFirstCommandsStartUntilItsLastRetires) {
  const Program program{.stream = Bytes(encode_stream(std::vector<Command>(3))),
                        .buffers = {{.size_bytes = 100, .first_command = 0, .last_command = 2},
                                    {.size_bytes = 30, .first_command = 1, .last_command = 1},
                                    {.size_bytes = 5, .first_command = 2, .last_command = 2}}};
  Numbers levels;
  LiveBuffers buffers(program, {},
                      [&](int32_t /*tile*/, int64_t bytes) { levels.push_back(bytes); });
  for (int64_t command = 0; command < 3; ++command) {
    buffers.start_command(command);
    buffers.retire_command(command);
  }
  EXPECT_EQ(levels, (Numbers{100, 130, 100, 105, 5, 0}));
}

TEST(EventLog, ALongRunKeepsAllItsTrafficInFewSamples) {
  EventLog log(1);
  for (int64_t cycle = 0; cycle < 5000; ++cycle) log.traffic_at(cycle).link_bytes += 1;
  const Events events = log.take(5000);
  EXPECT_EQ(events.sample_cycles, 4);  // The least power of two that needs at most 2,048.
  ASSERT_EQ(events.traffic.size(), 5000 / 4);
  for (const TrafficSample& sample : events.traffic) EXPECT_EQ(sample.link_bytes, 4);
}

TEST(EventLog, AWakeupNamesTheWorkBeforeTheSignalThatArrived) {
  EventLog log(2);
  log.retire_command(0, /*index=*/7, /*start_cycle=*/10);
  log.send_signal(0, 20);
  log.retire_command(0, /*index=*/8, /*start_cycle=*/15);
  log.send_signal(0, 22);
  log.receive_signal(0);
  log.add_wakeup(0, 1, 24);
  const Wakeup wakeup = log.take(30).wakeups.at(0);
  EXPECT_EQ(wakeup.producer_command, 7);
  EXPECT_EQ(wakeup.signal_cycle, 20);
  EXPECT_EQ(wakeup.wake_cycle, 24);
}

TEST(Totals, ExplainEverySlotOfTheArrays) {
  const Statistics run = time_commands({product_command(1000, 16, 32)});
  const LayerStatistics& layer = run.layers.at(0);
  EXPECT_EQ(layer.macs, 1000 * 16 * 32);
  EXPECT_EQ(layer.unused_mac_slots.shape, 1000 * 16 * 32);  // Half of the rows are empty.
  EXPECT_EQ(layer.unused_mac_slots.waiting + layer.unused_mac_slots.fill,
            (4 * run.cycles - 1000) * 32 * 32);
  EXPECT_DOUBLE_EQ(run.mac_utilization, 500.0 / 4 / static_cast<double>(run.cycles));
}

TEST(Totals, UtilisationIsAgainstThePeakOfTheTypeInUse) {
  Command product = product_command(10000, 32, 32);
  auto& mac = std::get<MacCommand>(product.operation);
  mac.input_type = mac.weight_type = mac.result_type = Type::bf16;
  mac.accumulator_type = Type::fp32;
  mac.window.input_channel_stride = 2;
  const Statistics run = time_commands({product}, config_with({"tiles=1", "sram.size=2MiB"}));
  // A bf16 MAC takes two cycles, and the array has no other limit.
  EXPECT_EQ(run.counts.mac_slots, 2 * run.macs);
  EXPECT_DOUBLE_EQ(run.mac_utilization, 2 * 10000.0 / static_cast<double>(run.cycles));
  EXPECT_DOUBLE_EQ(run.layers.at(0).mac_utilization, run.mac_utilization);
  EXPECT_GT(run.mac_utilization, 0.98);
}

TEST(Totals, ALayerIsBoundByItsBusiestResourceOrElseByLatency) {
  const auto bound_of = [](const Command& command) {
    return time_commands({command}).layers.at(0).bound;
  };
  EXPECT_EQ(bound_of(product_command(1000, 32, 32)), Bound::mac);
  EXPECT_EQ(bound_of(row_sums_command(64, 1000)), Bound::vector);
  EXPECT_EQ(bound_of(load_command(60000)), Bound::dram);
  EXPECT_EQ(bound_of(load_command(64)), Bound::latency);
}

}  // namespace
}  // namespace tosim
