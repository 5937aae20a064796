#include "model/base/bytes.h"

#include <algorithm>
#include <mutex>

namespace tosim {
namespace {

/// The owner of deferred bytes.
struct DeferredContent {
  Bytes::Recipe recipe;
  mutable std::once_flag is_made;
  mutable std::unique_ptr<uint8_t[]> content;
};

}  // namespace

Bytes::Bytes(std::vector<uint8_t> content) {
  auto owned = std::make_shared<const std::vector<uint8_t>>(std::move(content));
  data_ = owned->data();
  size_ = std::ssize(*owned);
  owner_ = std::move(owned);
}

Bytes Bytes::deferred(int64_t size, Recipe recipe) {
  auto owner = std::make_shared<DeferredContent>();
  owner->recipe = std::move(recipe);
  Bytes bytes;
  bytes.owner_ = std::move(owner);
  bytes.size_ = size;
  return bytes;
}

const uint8_t* Bytes::make() const {
  const auto& deferred = *static_cast<const DeferredContent*>(owner_.get());
  std::call_once(deferred.is_made, [&] {
    deferred.content = std::make_unique_for_overwrite<uint8_t[]>(size_);
    deferred.recipe(0, std::span(deferred.content.get(), size_));
  });
  return deferred.content.get();
}

void Bytes::read(int64_t offset, std::span<uint8_t> bytes) const {
  if (is_deferred())
    return static_cast<const DeferredContent*>(owner_.get())->recipe(offset, bytes);
  std::copy_n(data_ + offset, bytes.size(), bytes.data());
}

Bytes deferred_records(int64_t count, int64_t record_bytes, RecordRecipe recipe) {
  const auto fill = [record_bytes, recipe = std::move(recipe)](int64_t offset,
                                                               std::span<uint8_t> bytes) {
    const int64_t skipped = offset % record_bytes;
    const int64_t excess = (skipped + std::ssize(bytes)) % record_bytes;
    if (skipped == 0 && excess == 0) return recipe(offset / record_bytes, bytes);
    const int64_t missing = (record_bytes - excess) % record_bytes;
    std::vector<uint8_t> records(skipped + bytes.size() + missing);
    recipe(offset / record_bytes, records);
    std::copy_n(records.begin() + skipped, bytes.size(), bytes.begin());
  };
  return Bytes::deferred(count * record_bytes, fill);
}

}  // namespace tosim
