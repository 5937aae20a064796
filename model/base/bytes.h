#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace tosim {

/// Read-only bytes that keep their owner alive: a heap block or a mapped file. Copies and slices
/// share the owner, so weights travel from the model file to the simulated DRAM without a copy.
/// The bytes may have any alignment.
class Bytes {
 public:
  Bytes() = default;
  Bytes(std::shared_ptr<const void> owner, std::span<const uint8_t> view)
      : owner_(std::move(owner)), view_(view) {}
  explicit Bytes(std::vector<uint8_t> content) {
    auto owned = std::make_shared<const std::vector<uint8_t>>(std::move(content));
    view_ = *owned;
    owner_ = std::move(owned);
  }

  const uint8_t* data() const { return view_.data(); }
  int64_t size() const { return static_cast<int64_t>(view_.size()); }
  bool empty() const { return view_.empty(); }
  std::span<const uint8_t> span() const { return view_; }
  Bytes slice(int64_t offset, int64_t size) const { return {owner_, view_.subspan(offset, size)}; }

 private:
  std::shared_ptr<const void> owner_;
  std::span<const uint8_t> view_;
};

}  // namespace tosim
