#include "compiler/map/pinned.h"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <vector>

#include "model/base/files.h"
#include "model/base/spelling.h"

namespace tosim {
namespace {

constexpr int64_t kNewestFormatVersion = 1;

/// One more than the search tries.
constexpr int64_t kMostPinnedBuffers = 4;

/// A layer that helps another has that one's name, a slash and a word.
std::string present_name(const std::string& name, const EarlierNames& earlier_names) {
  const size_t stem_size = std::min(name.find('/'), name.size());
  const auto found = earlier_names.find(name.substr(0, stem_size));
  return found == earlier_names.end() ? name : found->second + name.substr(stem_size);
}

}  // namespace

PinnedMappings::PinnedMappings(const std::string& path, const EarlierNames& earlier_names)
    : path_(path) {
  if (path.empty()) return;
  const YamlNode root = parse_yaml(read_text_file(path), path);
  if (root.kind != YamlNode::Kind::map)
    refuse(root, "a file of mappings is a map with the key 'layers'");
  for (const YamlNode& node : root.children) {
    const std::string key = fold_name(node.key);
    if (key == "format_version") {
      read_count(node, kNewestFormatVersion);
    } else if (key == "layers") {
      read_layers(node, earlier_names);
    } else {
      refuse(node, fmt::format("unknown key {}; the keys are format_version and layers",
                               quote(node.key)));
    }
  }
}

void PinnedMappings::check_names(const Network& network) const {
  std::vector<std::string_view> names = {""};  // So that even an empty network has a nearest name.
  for (const Layer& layer : network.layers) names.push_back(layer.name);
  for (const auto& [name, entry] : entries_) {
    if (std::count(names.begin() + 1, names.end(), name) > 0) continue;
    refuse(entry, fmt::format("there is no layer {}; the nearest is {}", quote(name),
                              quote(nearest_name(name, names))));
  }
}

std::optional<MappingPin> PinnedMappings::pin_of(const Layer& layer, const Config& config) const {
  const auto entry = entries_.find(layer.name);
  if (entry == entries_.end()) return std::nullopt;
  MappingPin pin;
  for (const YamlNode& node : entry->second.children) {
    const std::string key = fold_name(node.key);
    if (key == "block") {
      pin.block = read_block(node, layer);
    } else if (key == "pixel_ways") {
      pin.pixel_ways = read_count(node, config.tiles);
    } else if (key == "channel_ways") {
      pin.channel_ways = read_count(node, config.tiles);
    } else if (key == "order") {
      pin.channels_outer = read_either(node, "channels_outer", "pixels_outer");
    } else if (key == "buffers") {
      pin.buffers = read_count(node, kMostPinnedBuffers);
    } else if (key == "multicast") {
      pin.multicast = read_either(node, "true", "false");
    } else {
      refuse(node, fmt::format("unknown key {}; a mapping has block, pixel_ways, channel_ways, "
                               "order, buffers and multicast",
                               quote(node.key)));
    }
  }
  return pin;
}

void PinnedMappings::refuse_pin(const Layer& layer, const std::string& reason) const {
  refuse(entries_.at(layer.name), reason);
}

void PinnedMappings::read_layers(const YamlNode& layers, const EarlierNames& earlier_names) {
  for (const YamlNode& entry : layers.children) {
    if (entry.kind != YamlNode::Kind::map || layers.kind != YamlNode::Kind::map)
      refuse(entry, "each layer's name takes a map, as `tosim inspect --layers` prints it");
    entries_.emplace(present_name(entry.key, earlier_names), entry);
  }
}

Dims PinnedMappings::read_block(const YamlNode& node, const Layer& layer) const {
  if (std::ssize(node.children) != layer.loops.size()) {
    refuse(node, fmt::format("block needs an extent for each of the layer's loops, {}",
                             to_text(layer.loops)));
  }
  Dims block;
  for (int loop = 0; loop < layer.loops.size(); ++loop)
    block.push_back(read_count(node.children[loop], layer.loops[loop]));
  return block;
}

int64_t PinnedMappings::read_count(const YamlNode& node, int64_t most) const {
  int64_t value = 0;
  const char* const end = node.text.data() + node.text.size();
  const bool is_number = std::from_chars(node.text.data(), end, value).ptr == end;
  if (is_number && value >= 1 && value <= most) return value;
  refuse(node, fmt::format("{} is {}, and must be from 1 to {}",
                           node.key.empty() ? "an extent" : node.key, quote(node.text), most));
}

bool PinnedMappings::read_either(const YamlNode& node, const char* yes, const char* no) const {
  const std::string word = fold_name(node.text);
  if (word == yes || word == no) return word == yes;
  refuse(node, fmt::format("{} is {}, and must be {} or {}", node.key, quote(node.text), yes, no));
}

void PinnedMappings::refuse(const YamlNode& node, const std::string& reason) const {
  fail(Failure::bad_input, "{}, line {}: {}", path_, node.line, reason);
}

}  // namespace tosim
