#include "frontends/foreign/import_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "frontends/foreign/file_digest.h"
#include "frontends/foreign/splice.h"
#include "frontends/images/image.h"
#include "model/base/digest.h"
#include "model/base/error.h"
#include "model/base/files.h"
#include "model/base/json_object.h"
#include "model/base/temporary_folder.h"
#include "model/numeric/ranges.h"
#include "model/tensor/tensor_file.h"
#include "tosa/file/read_graph.h"

namespace tosim {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// In a conversion's folder: a digest of its other files, and of the files of weights from which it
/// was made.
constexpr const char* kDigestFile = "digest.txt";

/// What importers/request.py reads.
std::string request_for(const LoadOptions& options) {
  Json shapes = Json::array();
  for (const InputShape& input : options.input_shapes)
    shapes.push_back({{"name", input.name}, {"shape", input.shape}});
  for (const TensorFile& file : options.input_files) {
    const Bytes content = read_file(file.path);
    const bool is_image = looks_like_image(content);
    shapes.push_back(
        {{"name", file.name},
         {"shape", is_image ? image_size(content, file.path) : read_tensor_shape(file.path)},
         {"is_image", is_image},
         {"is_of_file", true}});
  }
  const Json request = {
      {"shapes", shapes}, {"until", options.until}, {"quantize", options.quantize}};
  return request.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// The files in which a model keeps its weights, which the manifest names from its folder.
std::vector<std::string> weight_files(const Json& manifest, const std::string& path) {
  std::vector<std::string> paths;
  for (const std::string name : manifest.at("companions"))
    paths.push_back(fs::path(path).parent_path() / name);
  return paths;
}

Json read_manifest(const fs::path& folder) {
  const std::string path = folder / "manifest.json";
  return parse_json_object(read_file(path), path);
}

std::string digest_of_conversion(const fs::path& folder, const std::string& path) {
  std::string digests;
  for (const std::string& file : weight_files(read_manifest(folder), path))
    digests += digest_of_file(file);
  for (const char* name : {"manifest.json", "graph.json", "constants.bin", "converted.tosa"})
    digests += digest_of_file(folder / name);
  return digest_of(digests);
}

/// False if the conversion is missing or damaged, or the model's weights have changed since.
bool is_current(const fs::path& folder, const std::string& path) {
  try {
    return read_text_file(folder / kDigestFile) == digest_of_conversion(folder, path);
  } catch (const Error&) {
    return false;
  } catch (const Json::exception&) {
    return false;
  }
}

/// The folder appears whole or not at all, since other runs may be converting the same model.
void convert_into(const fs::path& folder, const Framework& framework, const std::string& path,
                  const LoadOptions& options) {
  make_folder(folder.parent_path());
  const TemporaryFolder work(folder.parent_path());
  run_importer(framework,
               {"convert", path, work.path(), request_for(options), options.calibration_path},
               path);
  write_file(work.path_of(kDigestFile), digest_of_conversion(work.path(), path));
  std::error_code ignored;  // Another run has been quicker.
  fs::rename(work.path(), folder, ignored);
}

void convert_unless_current(const fs::path& folder, const Framework& framework,
                            const std::string& path, const LoadOptions& options) {
  std::error_code ignored;
  if (fs::exists(folder, ignored)) {
    if (is_current(folder, path)) return;
    fs::remove_all(folder, ignored);
  }
  convert_into(folder, framework, path, options);
}

[[noreturn]] void refuse_damaged(const std::string& folder, const std::string& path) {
  fail(Failure::bad_input, "the conversion of {} is damaged; remove the folder {}", path, folder);
}

Graph graph_in(const fs::path& folder, const Json& manifest, const std::string& path) {
  Graph graph =
      read_graph(read_file(folder / "graph.json"), path, read_file(folder / "constants.bin"));
  const Json& names = manifest.at("converted_names");
  if (names.empty()) return graph;
  Graph converted = read_graph(read_file(folder / "converted.tosa"), path);
  for (Tensor& tensor : converted.tensors) tensor.name = names.value(tensor.name, tensor.name);
  return splice(std::move(graph), std::move(converted));
}

/// A model may state any scale and zero point. Without usable ones, its integers are just those.
bool can_quantize(const Scaling& scaling, Type type) {
  return scaling.scale > 0 && std::isnormal(static_cast<float>(scaling.scale)) && !is_float(type) &&
         width_bits(type) <= width_bits(Type::int32) && fits(type, scaling.zero_point);
}

/// TOSA has no unsigned tensors since 1.0, only a RESCALE that reads or writes the bits of one.
void describe_ends(const Json& ends, const std::vector<TensorId>& ids, ImportedModel& model) {
  for (size_t number = 0; number < ids.size(); ++number) {
    const Json& end = ends.at(number);
    Tensor& tensor = model.graph.tensors[ids[number]];
    if (end.at("is_unsigned")) tensor.type = unsigned_type(tensor.type);
    if (const Json& scaling = end.at("scaling"); !scaling.is_null()) {
      const Scaling stated{.scale = scaling.at(0), .zero_point = scaling.at(1)};
      if (can_quantize(stated, tensor.type)) model.facts.scalings[tensor.name] = stated;
    }
    if (const Json& domain = end.at("domain"); !domain.is_null())
      model.facts.domains[tensor.name] = {.low = domain.at(0), .high = domain.at(1)};
  }
}

}  // namespace

ImportedModel read_conversion(const std::string& folder, const std::string& path,
                              const Notify& on_note) {
  try {
    const Json manifest = read_manifest(folder);
    for (const std::string note : manifest.at("notes")) on_note(note);
    ImportedModel model{.graph = graph_in(folder, manifest, path),
                        .facts = {.folder = folder,
                                  .weight_files = weight_files(manifest, path),
                                  .earlier_names = manifest.at("earlier_names"),
                                  .left_to_host = manifest.at("left_to_host")}};
    describe_ends(manifest.at("inputs"), model.graph.main().inputs, model);
    describe_ends(manifest.at("outputs"), model.graph.main().outputs, model);
    return model;
  } catch (const Json::exception&) {
    refuse_damaged(folder, path);
  }
}

ImportedModel import_model(const Framework& framework, const std::string& path,
                           const LoadOptions& options) {
  const std::string calibration =
      options.calibration_path.empty() ? "" : digest_of_file(options.calibration_path);
  const std::string key = digest_of(fmt::format(
      "{} {} {} {}", digest_of_file(path), request_for(options), calibration, importers_digest()));
  const fs::path folder = cache_folder() / "converted" / key;
  try {
    convert_unless_current(folder, framework, path, options);
  } catch (const Json::exception&) {
    refuse_damaged(folder, path);
  }
  ImportedModel model = read_conversion(folder, path, options.on_note);
  model.facts.framework = &framework;
  return model;
}

}  // namespace tosim
