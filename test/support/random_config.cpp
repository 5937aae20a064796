#include "test/support/random.h"

namespace tosim {

Config random_config(Random& random) {
  Config config;
  config.tiles = random.pick<int64_t>({1, 2, 3, 4, 7});
  config.mac_array.rows = random.pick<int64_t>({1, 3, 8, 16, 32});
  config.mac_array.cols = random.pick<int64_t>({1, 5, 8, 16, 32});
  config.mac_array.dataflow = static_cast<Dataflow>(random.between(0, 2));
  config.mac_array.overlap_weight_loads = random.between(0, 3) > 0;
  config.mac_array.flatten_kernel = random.between(0, 3) > 0;
  config.mac_array.depthwise_columns = random.between(0, 3) > 0;
  config.accumulator = {random.pick<int64_t>({64, 1024, 65536}), random.pick<int64_t>({0, 0, 32})};
  config.sram = {random.pick<int64_t>({1500, 4096, 8192, 65536, 786432}),
                 random.pick<int64_t>({1, 2, 3, 4, 16}),
                 random.pick<int64_t>({4, 8, 16, 32}),
                 random.between(1, 2),
                 random.between(0, 4),
                 random.between(1, 2),
                 random.coin()};
  config.vector.lanes = random.pick<int64_t>({1, 6, 16, 64});
  config.dma = {random.between(1, 4), random.between(0, 10), random.pick<int64_t>({32, 64, 256}),
                random.pick<int64_t>({2, 8, 64})};
  config.interconnect = {random.pick<int64_t>({8, 24, 64}), random.between(0, 8),
                         random.between(0, 3) > 0, static_cast<Arbitration>(random.between(0, 1))};
  config.dram.model = static_cast<DramModel>(random.between(0, 1));
  config.dram.bytes_per_cycle = random.pick({2.0, 6.4, 16.0, 32.0});
  config.dram.latency_cycles = random.pick<int64_t>({0, 20, 100});
  config.dram.access_bytes = random.pick<int64_t>({8, 32});
  config.command_processor = {random.between(0, 20), random.between(1, 2),
                              random.pick<int64_t>({1, 4, 64}), random.pick<int64_t>({64, 4096}),
                              random.between(0, 6)};
  return config;
}

}  // namespace tosim
