#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace tosim {

/// Writes the packets of Perfetto's TrackEvent format. Events at one time count in this order.
class TrackWriter {
 public:
  using Track = uint64_t;
  static constexpr Track kRoot = 0;

  struct Argument {
    std::string_view name;
    std::variant<int64_t, double, std::string_view> value;
  };
  enum class FlowEnd : uint8_t { start, finish };

  /// A track's children appear in the order in which they were added. Those with one name are
  /// drawn as one track.
  Track add_track(std::string_view name, Track parent);
  Track add_counter(std::string_view name, std::string_view unit, Track parent);

  void slice(Track track, std::string_view category, std::string_view name, int64_t start,
             int64_t end, std::span<const Argument> arguments);
  /// An instant at one end of the arrow `flow`.
  void mark(Track track, std::string_view category, std::string_view name, int64_t time,
            uint64_t flow, FlowEnd end);
  void count(Track counter, int64_t time, double value);

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
  Track last_track_ = kRoot;
};

}  // namespace tosim
