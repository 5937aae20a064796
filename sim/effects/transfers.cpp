#include "sim/effects/transfers.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "model/isa/access.h"
#include "model/isa/weight_codec.h"
#include "model/numeric/unpredictable.h"

namespace tosim {
namespace {

constexpr int64_t kAnyBytes = 0;

/// A run size that is known here becomes a plain load and store, which transposes need.
template <int64_t kKnownBytes>
void copy_row(int64_t runs, int64_t run_bytes, const uint8_t* source, int64_t source_stride,
              uint8_t* target, int64_t target_stride) {
  for (int64_t run = 0; run < runs; ++run) {
    std::memmove(target + run * target_stride, source + run * source_stride,
                 kKnownBytes == kAnyBytes ? run_bytes : kKnownBytes);
  }
}

/// The copy_row() for runs of this size. The sizes with one of their own are those of elements.
auto row_copier(int64_t run_bytes) {
  switch (run_bytes) {
    case 1:
      return &copy_row<1>;
    case 2:
      return &copy_row<2>;
    case 4:
      return &copy_row<4>;
    default:
      return &copy_row<kAnyBytes>;
  }
}

Location moved(Location location, int64_t bytes) {
  return {.space = location.space, .address = location.address + bytes};
}

int64_t checked_index(const IndexedCommand& indexed, const uint8_t* sram, int64_t row) {
  const int64_t table_row =
      load_scalar(Type::int32, sram + indexed.index_address + row * indexed.index_stride).integer;
  if (table_row < 0 || table_row >= indexed.table_rows) {
    report_unpredictable("the index is {}, and must be from 0 to {}", table_row,
                         indexed.table_rows - 1);
  }
  return std::clamp<int64_t>(table_row, 0, indexed.table_rows - 1);
}

void set_mark(const IndexedCommand& scatter, int64_t table_row, bool was_set, Memories& memories) {
  if (was_set) fail(Failure::unpredictable, "the index {} is used twice", table_row);
  const uint8_t mark = 1;
  memories.write({.space = kDram, .address = scatter.marks_address + table_row}, {&mark, 1});
}

void mark_row(const IndexedCommand& scatter, int64_t table_row, Memories& memories) {
  uint8_t mark = 0;
  memories.read({.space = kDram, .address = scatter.marks_address + table_row}, {&mark, 1});
  set_mark(scatter, table_row, /*was_set=*/mark != 0, memories);
}

}  // namespace

void copy_runs(const Dims& shape, int64_t run_bytes, const uint8_t* source,
               const Dims& source_strides, uint8_t* target, const Dims& target_strides) {
  if (shape.empty()) return copy_row<kAnyBytes>(1, run_bytes, source, 0, target, 0);
  const auto copy = row_copier(run_bytes);
  Dims rows = shape;
  rows.pop_back();
  Dims row = Dims::filled(rows.size(), 0);
  do {
    copy(shape.back(), run_bytes, source + dot(row, source_strides), source_strides.back(),
         target + dot(row, target_strides), target_strides.back());
  } while (advance(row, rows));
}

void decode_into(Location target, const CopyCommand& copy, Location code, Memories& memories) {
  std::vector<uint8_t> coded(copy.coded_bytes);
  memories.read(code, coded);
  decode_weights(coded, std::span(memories.sram(target.space) + target.address, copy.run_bytes));
}

void run_copy(const CopyCommand& copy, Memories& memories) {
  if (copy.coded_bytes > 0) {
    for (const Location& target : copy.targets) decode_into(target, copy, copy.source, memories);
    return;
  }
  const uint8_t* source =
      memories.readable(copy.source, copy.shape, copy.source_strides, copy.run_bytes);
  for (const Location& place : copy.targets) {
    uint8_t* target = memories.writable(place, copy.shape, copy.target_strides, copy.run_bytes);
    if (source != nullptr && target != nullptr) {
      copy_runs(copy.shape, copy.run_bytes, source, copy.source_strides, target,
                copy.target_strides);
      continue;
    }
    // One end is always on the chip, and so has a pointer.
    const auto size = static_cast<size_t>(copy.run_bytes);
    Dims run = Dims::filled(copy.shape.size(), 0);
    do {
      const int64_t from = dot(run, copy.source_strides);
      const int64_t to = dot(run, copy.target_strides);
      if (target != nullptr) {
        memories.read(moved(copy.source, from), {target + to, size});
      } else {
        memories.write(moved(place, to), {source + from, size});
      }
    } while (advance(run, copy.shape));
  }
}

void run_fill(const FillCommand& fill, Memories& memories) {
  // Runs are written from a pattern of whole elements, which is small enough to stay in the cache.
  constexpr int64_t kPatternBytes = 4096;
  std::vector<uint8_t> pattern(std::min(fill.run_bytes, kPatternBytes));
  const int64_t size = std::ssize(pattern);
  store_scalar(fill.type, fill.value, pattern.data());
  for (int64_t filled = size_bytes(fill.type); filled < size; filled *= 2) {
    std::copy_n(pattern.data(), std::min(filled, size - filled), pattern.data() + filled);
  }
  Dims run = Dims::filled(fill.shape.size(), 0);
  do {
    const Location start = moved(fill.target, dot(run, fill.target_strides));
    for (int64_t done = 0; done < fill.run_bytes; done += size) {
      memories.write(moved(start, done),
                     std::span(pattern).first(std::min(size, fill.run_bytes - done)));
    }
  } while (advance(run, fill.shape));
}

void run_indexed(const IndexedCommand& indexed, int32_t tile, Memories& memories, int64_t& row) {
  uint8_t* const sram = memories.sram(tile);
  for (row = 0; row < indexed.rows; ++row) {
    const int64_t table_row = checked_index(indexed, sram, row);
    const Location place{.space = kDram,
                         .address = indexed.table_address + table_row * indexed.table_stride};
    const std::span<uint8_t> run(sram + indexed.sram_address + row * indexed.sram_stride,
                                 indexed.run_bytes);
    if (!indexed.scatter) {
      memories.read(place, run);
      continue;
    }
    if (indexed.marks_address >= 0) mark_row(indexed, table_row, memories);
    memories.write(place, run);
  }
}

void IndexChecker::check(const Command& command, Memories& memories, int64_t& row) {
  const auto* indexed = std::get_if<IndexedCommand>(&command.operation);
  if (indexed == nullptr) return forget_marks_under(command);
  for (row = 0; row < indexed->rows; ++row) {
    const int64_t table_row = checked_index(*indexed, memories.sram(command.queue.tile), row);
    if (!indexed->scatter || indexed->marks_address < 0) continue;
    const bool is_new = marked_addresses_.insert(indexed->marks_address + table_row).second;
    set_mark(*indexed, table_row, /*was_set=*/!is_new, memories);
  }
}

/// A program clears its marks by writing over them.
void IndexChecker::forget_marks_under(const Command& command) {
  if (marked_addresses_.empty()) return;
  std::vector<Access> accesses;
  list_accesses(command, accesses);
  for (const Access& access : accesses) {
    if (!access.writes || access.space != kDram) continue;
    marked_addresses_.erase(marked_addresses_.lower_bound(access.address),
                            marked_addresses_.lower_bound(access.end()));
  }
}

}  // namespace tosim
