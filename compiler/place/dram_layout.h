#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "compiler/map/mapping.h"
#include "model/isa/program.h"

namespace tosim {

/// Orders views, so that they can be keys.
struct ViewOrder {
  bool operator()(const View& a, const View& b) const;
};

/// Where storages lie in DRAM: first the constants, then the inputs and outputs, and then working
/// memory, which a storage has only from its first store to its last use.
class DramLayout {
 public:
  /// A constant whose blocks would make short bursts is stored block by block.
  DramLayout(const Network& network, const Plan& plan, const Config& config);

  /// A sorted view as one of bytes in DRAM.
  View locate(const View& elements);
  /// The storage will not be used again.
  void release(StorageId storage);

  int64_t constant_bytes() const { return constant_bytes_; }
  int64_t end_address() const { return end_address_; }
  std::vector<ConstantSegment> segments;

 private:
  int64_t append(int64_t bytes);
  void add_blocks(const Layer& layer, const Mapping& mapping, const Operand& input);

  const Network& network_;
  std::vector<int64_t> addresses_;  // Negative while a storage has none.
  std::map<View, int64_t, ViewOrder> blocks_;
  std::multimap<int64_t, int64_t> holes_;  // Sizes and addresses.
  std::vector<int64_t> sizes_;
  int64_t constant_bytes_ = 0;
  int64_t end_address_ = 0;
};

}  // namespace tosim
