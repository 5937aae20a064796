#include "model/tensor/json_array.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "model/base/error.h"
#include "model/base/limits.h"
#include "model/base/spelling.h"

namespace tosim {
namespace {

/// Python writes NaN and Infinity bare, which JSON does not allow. This puts them in quotes.
std::string quote_special_numbers(std::string_view text) {
  std::string result;
  bool in_string = false;
  for (size_t place = 0; place < text.size();) {
    const std::string_view rest = text.substr(place);
    size_t length = in_string && rest[0] == '\\' ? 2 : 1;
    bool is_special = false;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (in_string || !rest.starts_with(word)) continue;
      is_special = true;
      length = word.size();
    }
    in_string ^= rest[0] == '"';
    if (is_special) result += '"';
    result += rest.substr(0, length);
    if (is_special) result += '"';
    place += length;
  }
  return result;
}

/// Collects the numbers under "data" as they are parsed, without building a tree.
class Collector final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit Collector(const std::string& path) : path_(path) {}

  bool null() override { return in_data() ? refuse("null is not a number") : true; }
  bool boolean(bool value) override { return add(value ? 1 : 0); }
  bool number_integer(int64_t value) override { return add(static_cast<double>(value)); }
  bool number_unsigned(uint64_t value) override { return add(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*text*/) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool string(std::string& value) override {
    if (objects_ == 1 && key_ == "type") type_ = value;
    if (!in_data()) return true;
    if (value == "NaN") return add(NAN);
    if (value == "Infinity") return add(INFINITY);
    return value == "-Infinity" ? add(-INFINITY) : refuse(quote(value) + " is not a number");
  }

  bool start_object(size_t /*size*/) override {
    if (in_data()) refuse("an object is not a number");
    ++objects_;
    return true;
  }
  bool key(std::string& name) override {
    if (objects_ != 1) return true;
    if (name == "data" && std::exchange(has_data_, true)) refuse("it is given twice");
    key_ = name;
    return true;
  }
  bool end_object() override {
    --objects_;
    return true;
  }

  bool start_array(size_t /*size*/) override {
    if (!in_data()) return true;
    if (std::ssize(open_) == limits::kRank) {
      refuse(fmt::format("it has more than the limit of {} dimensions", limits::kRank));
    }
    if (!open_.empty()) ++open_.back();
    open_.push_back(0);
    if (shape_.size() < open_.size()) {
      if (!numbers_.empty()) refuse(kRagged);
      shape_.push_back(-1);
    }
    return true;
  }
  bool end_array() override {
    if (!in_data()) return true;
    int64_t& extent = shape_[open_.size() - 1];
    if (extent >= 0 && extent != open_.back()) refuse(kRagged);
    extent = open_.back();
    open_.pop_back();
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();
    const std::string_view reason = what.substr(what.find(']') + 2);
    fail(Failure::bad_input, "{} is not valid JSON: {}", path_,
         reason.substr(0, std::min<size_t>(reason.find("; last read"), 200)));
  }

  Array finish(Type wanted) const {
    if (!has_data_) fail(Failure::bad_input, "{} has no \"data\" with the tensor's values", path_);
    const bool has_byte_codes = is_float(wanted) && size_bytes(wanted) == 1;
    if (has_byte_codes && type_ == "uint8") {
      std::vector<uint8_t> codes;
      for (const double number : numbers_) {
        if (!(number >= 0 && number <= 255)) refuse(fmt::format("{} is not a uint8", number));
        codes.push_back(static_cast<uint8_t>(number));
      }
      return {"|u1", shape_, false, Bytes(std::move(codes))};
    }
    const auto* const bytes = reinterpret_cast<const uint8_t*>(numbers_.data());
    return {"<f8", shape_, false, Bytes(std::vector(bytes, bytes + 8 * numbers_.size()))};
  }

 private:
  static constexpr const char* kRagged = "its rows differ in length or depth";

  bool in_data() const { return objects_ == 1 && key_ == "data"; }
  [[noreturn]] bool refuse(const std::string& reason) const {
    fail(Failure::bad_input, "{}: \"data\" is not an array of numbers: {}", path_, reason);
  }
  bool add(double number) {
    if (!in_data()) return true;
    if (open_.size() != shape_.size()) refuse(kRagged);
    if (!open_.empty()) ++open_.back();
    numbers_.push_back(number);
    return true;
  }

  const std::string& path_;
  int64_t objects_ = 0;  ///< How many are open.
  std::string key_;      ///< The latest of the outermost object.
  std::string type_;
  bool has_data_ = false;
  Shape open_;  ///< The entries so far of each open list.
  Shape shape_;
  std::vector<double> numbers_;
};

}  // namespace

Array parse_json_array(std::string_view text, const std::string& path, Type wanted) {
  Collector collector(path);
  nlohmann::json::sax_parse(quote_special_numbers(text), &collector);
  return collector.finish(wanted);
}

}  // namespace tosim
