#include "tosa/cases/test_case.h"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "model/base/files.h"
#include "model/base/json_object.h"
#include "model/base/spelling.h"

namespace tosim {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// The keys of a desc.json.
class Description {
 public:
  explicit Description(const std::string& path)
      : path_(path), json_(parse_json_object(read_file(path), path)) {}

  /// One name stands for a list of one, and a missing key for an empty list.
  std::vector<std::string> names(const char* key) const {
    const auto found = json_.find(key);
    if (found == json_.end()) return {};
    std::vector<std::string> result;
    for (const Json& entry : *found) {
      if (!entry.is_string() || found->is_object()) {
        fail(Failure::bad_input, "{}: \"{}\" must be a name in quotes, or a list of them", path_,
             key);
      }
      result.push_back(entry.get<std::string>());
    }
    return result;
  }

  /// A file for each entry of `names_key`. They are empty if an optional `key` is left out.
  std::vector<std::string> files(const char* key, const char* names_key, bool optional) const {
    std::vector<std::string> result = names(key);
    const size_t count = names(names_key).size();
    if (result.empty() && optional) result.resize(count);
    if (result.size() != count) {
      fail(Failure::bad_input, "{}: \"{}\" has {} entries and \"{}\" has {}; they must pair up",
           path_, names_key, count, key, result.size());
    }
    return result;
  }

  /// Where Arm's generator notes it.
  std::optional<int64_t> data_set(const std::string& output) const {
    const Json* value = &json_;
    for (const std::string& key : std::vector<std::string>{"meta", "compliance", "tensors", output,
                                                           "dot_product_info", "s"}) {
      if (!value->contains(key)) return std::nullopt;
      value = &(*value)[key];
    }
    return value->is_number_integer() ? std::optional(value->get<int64_t>()) : std::nullopt;
  }

  std::optional<Failure> expected_failure() const {
    const auto code = json_.find("expected_return_code");
    if (code != json_.end()) {
      const int64_t number = code->is_number_integer() ? code->get<int64_t>() : -1;
      if (number == 1 || number == 2) return static_cast<Failure>(number);
      if (number != 0) {
        fail(Failure::bad_input, "{}: \"expected_return_code\" must be 0, 1 or 2", path_);
      }
    }
    const auto fails = json_.find("expected_failure");
    if (fails == json_.end()) return std::nullopt;
    if (!fails->is_boolean()) {
      fail(Failure::bad_input, "{}: \"expected_failure\" must be true or false", path_);
    }
    return fails->get<bool>() ? std::optional(Failure::illegal) : std::nullopt;
  }

 private:
  std::string path_;
  Json json_;
};

/// The file itself, or its JSON twin if only that exists.
std::string locate(const fs::path& folder, const std::string& file) {
  if (file.empty()) return {};
  const fs::path path = folder / file;
  const fs::path twin = fs::path(path).replace_extension(".json");
  std::error_code ignored;
  return !fs::exists(path, ignored) && fs::exists(twin, ignored) ? twin : path;
}

}  // namespace

bool looks_like_case(const Bytes& content) {
  const std::string folded = folded_start(content);
  return folded.find("\"tosafile\":") != std::string::npos ||
         folded.find("\"ifmname\":") != std::string::npos;
}

TestCase read_case(const std::string& path, const std::string& folder) {
  const Description description(path);
  TestCase result{.description_path = path};
  result.folder = folder.empty() ? fs::path(path).parent_path().string() : folder;
  const std::vector<std::string> graphs = description.names("tosa_file");
  if (graphs.size() != 1 || graphs[0].empty()) {
    fail(Failure::bad_input, "{}: \"tosa_file\" must name the one file that has the graph", path);
  }
  result.graph_path = locate(result.folder, graphs[0]);

  const auto input_names = description.names("ifm_name");
  const auto input_files = description.files("ifm_file", "ifm_name", false);
  for (size_t index = 0; index < input_names.size(); ++index) {
    result.inputs.push_back({input_names[index], locate(result.folder, input_files[index])});
  }
  const auto output_names = description.names("ofm_name");
  const auto output_files = description.files("ofm_file", "ofm_name", true);
  const auto expected_files = description.files("expected_result_file", "ofm_name", true);
  for (size_t index = 0; index < output_names.size(); ++index) {
    result.outputs.push_back({output_names[index], output_files[index],
                              locate(result.folder, expected_files[index]),
                              description.data_set(output_names[index])});
  }
  result.expected_failure = description.expected_failure();
  return result;
}

}  // namespace tosim
