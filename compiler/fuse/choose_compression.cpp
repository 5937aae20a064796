#include <algorithm>
#include <span>

#include "compiler/fuse/fuse.h"
#include "model/isa/weight_codec.h"

namespace tosim {
namespace {

/// The sample is so many slices of so many elements, spread evenly over the constant.
constexpr int64_t kSlices = 16;
constexpr int64_t kSliceElements = 512;

/// A smaller gain does not repay packing a constant block by block, and decoding it.
constexpr double kLargestCodedShare = 0.95;

double sampled_share(const Storage& storage) {
  const int64_t step = std::max(kSliceElements, storage.count / kSlices);
  size_t plain_bytes = 0;
  size_t coded_bytes = 0;
  for (int64_t first = 0; first < storage.count; first += step) {
    const int64_t elements = std::min(kSliceElements, storage.count - first);
    std::vector<uint8_t> slice(elements * storage.element_bytes);
    storage.data.read(first * storage.element_bytes, slice);
    plain_bytes += slice.size();
    coded_bytes += coded_size_bytes(slice, storage.element_bytes);
  }
  return static_cast<double>(coded_bytes) / static_cast<double>(plain_bytes);
}

}  // namespace

void choose_compression(Network& network) {
  for (Storage& storage : network.storages) {
    if (storage.kind != Storage::Kind::constant || storage.count == 0) continue;
    const double share = sampled_share(storage);
    if (share <= kLargestCodedShare) storage.coded_share = share;
  }
}

}  // namespace tosim
