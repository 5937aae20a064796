#include "model/base/json_object.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/base/error.h"
#include "model/base/files.h"
#include "model/base/limits.h"
#include "model/base/spelling.h"

namespace tosim {
namespace {

bool is_nested_past(const nlohmann::json& json, int depth) {
  if (depth < 0) return true;
  return json.is_structured() && std::any_of(json.begin(), json.end(), [&](const auto& value) {
           return is_nested_past(value, depth - 1);
         });
}

}  // namespace

nlohmann::json parse_json_object(const Bytes& content, const std::string& path) {
  using Json = nlohmann::json;
  const std::string_view text = text_of(content, path);
  if (std::ssize(text) > limits::kYamlBytes) {
    fail(Failure::bad_input, "{} has {} bytes, and the limit for such a file is {}", path,
         text.size(), limits::kYamlBytes);
  }
  if (trim(text).empty()) fail(Failure::bad_input, "{} is empty", path);
  try {
    // A title above the object becomes blank, which keeps the line numbers of messages right.
    std::string untitled(text);
    const size_t line = untitled.find("\n{");
    if (trim(text).front() != '{' && line != std::string::npos)
      std::replace_if(
          untitled.data(), untitled.data() + line, [](char c) { return c != '\n'; }, ' ');
    // The parser needs no stack. Its callback could limit the depth, but takes quadratic time.
    Json json = Json::parse(untitled);
    if (is_nested_past(json, limits::kYamlNesting))
      fail(Failure::bad_input, "{} is past the limit of {} nested values", path,
           limits::kYamlNesting);
    if (!json.is_object()) fail(Failure::bad_input, "{} must hold a JSON object", path);
    Json folded = Json::object();
    for (auto& [key, value] : json.items()) folded[fold_name(key)] = std::move(value);
    return folded;
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    const std::string_view reason = what.substr(what.find(']') + 2);
    fail(Failure::bad_input, "{} is not valid JSON: {}", path,
         reason.substr(0, std::min<size_t>(reason.find("; last read"), 200)));
  }
}

std::string folded_start(const Bytes& content) {
  std::string_view start(reinterpret_cast<const char*>(content.data()),
                         std::min<int64_t>(content.size(), 1 << 16));
  start = start.substr(0, start.find('\0'));
  std::string folded = fold_name(start);
  std::erase(folded, '_');
  return folded;
}

}  // namespace tosim
