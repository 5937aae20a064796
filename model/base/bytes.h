#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace tosim {

/// Read-only bytes that keep their owner alive: a heap block or a mapped file. Copies and slices
/// share the owner, so weights travel from the model file to the simulated DRAM without a copy.
/// The bytes may have any alignment.
///
/// Deferred bytes have a size and a recipe, and take no memory until data() is first asked for. So
/// a run that only counts cycles never makes the weights of a model.
class Bytes {
 public:
  /// Writes the bytes from `offset` on. It must always give the same ones.
  using Recipe = std::function<void(int64_t offset, std::span<uint8_t> bytes)>;

  Bytes() = default;
  Bytes(std::shared_ptr<const void> owner, std::span<const uint8_t> view)
      : owner_(std::move(owner)), data_(view.data()), size_(std::ssize(view)) {}
  explicit Bytes(std::vector<uint8_t> content);
  static Bytes deferred(int64_t size, Recipe recipe);

  const uint8_t* data() const { return is_deferred() ? make() : data_; }
  int64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool is_deferred() const { return data_ == nullptr && size_ > 0; }
  std::span<const uint8_t> span() const { return {data(), static_cast<size_t>(size_)}; }
  Bytes slice(int64_t offset, int64_t size) const { return {owner_, span().subspan(offset, size)}; }
  /// Copies some of the bytes. Of deferred ones, it makes only these.
  void read(int64_t offset, std::span<uint8_t> bytes) const;

 private:
  const uint8_t* make() const;

  std::shared_ptr<const void> owner_;
  const uint8_t* data_ = nullptr;
  int64_t size_ = 0;
};

/// Writes whole records, from number `first` on.
using RecordRecipe = std::function<void(int64_t first, std::span<uint8_t> records)>;
/// Deferred bytes whose recipe need not cope with a part of a record.
Bytes deferred_records(int64_t count, int64_t record_bytes, RecordRecipe recipe);

}  // namespace tosim
