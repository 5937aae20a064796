#include "compiler/map/pinned.h"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <vector>

#include "model/base/files.h"
#include "model/base/spelling.h"

namespace tosim {

PinnedMappings::PinnedMappings(const std::string& path) : path_(path) {
  if (path.empty()) return;
  const YamlNode root = parse_yaml(read_text_file(path), path);
  if (root.kind != YamlNode::Kind::map)
    refuse(root, "a file of mappings is a map with the key 'layers'");
  for (const YamlNode& node : root.children) {
    const std::string key = fold_name(node.key);
    if (key == "format_version") {
      number(node, 1);
      continue;
    }
    if (key != "layers")
      refuse(node, fmt::format("unknown key {}; the keys are format_version and layers",
                               quote(node.key)));
    for (const YamlNode& entry : node.children) {
      if (entry.kind != YamlNode::Kind::map || node.kind != YamlNode::Kind::map)
        refuse(entry, "each layer's name takes a map, as `tosim inspect --layers` prints it");
      entries_.emplace(entry.key, entry);
    }
  }
}

void PinnedMappings::refuse(const YamlNode& node, const std::string& reason) const {
  fail(Failure::bad_input, "{}, line {}: {}", path_, node.line, reason);
}

int64_t PinnedMappings::number(const YamlNode& node, int64_t most) const {
  int64_t value = 0;
  const char* const end = node.text.data() + node.text.size();
  if (std::from_chars(node.text.data(), end, value).ptr == end && value >= 1 && value <= most)
    return value;
  refuse(node, fmt::format("{} is {}, and must be from 1 to {}",
                           node.key.empty() ? "an extent" : node.key, quote(node.text), most));
}

bool PinnedMappings::choice(const YamlNode& node, const char* yes, const char* no) const {
  const std::string word = fold_name(node.text);
  if (word != yes && word != no)
    refuse(node,
           fmt::format("{} is {}, and must be {} or {}", node.key, quote(node.text), yes, no));
  return word == yes;
}

void PinnedMappings::check_names(const Network& network) const {
  std::vector<std::string_view> names = {""};
  for (const Layer& layer : network.layers) names.push_back(layer.name);
  for (const auto& [name, entry] : entries_) {
    if (std::count(names.begin() + 1, names.end(), name) > 0) continue;
    refuse(entry, fmt::format("there is no layer {}; the nearest is {}", quote(name),
                              quote(nearest_name(name, names))));
  }
}

const YamlNode* PinnedMappings::find(const std::string& layer) const {
  const auto entry = entries_.find(layer);
  return entry == entries_.end() ? nullptr : &entry->second;
}

void PinnedMappings::apply(const YamlNode& entry, const Layer& layer, const Config& config,
                           Mapping& mapping) const {
  for (const YamlNode& node : entry.children) {
    const std::string key = fold_name(node.key);
    if (key == "block") {
      if (std::ssize(node.children) != layer.loops.size())
        refuse(node, fmt::format("block needs an extent for each of the layer's loops, {}",
                                 to_text(layer.loops)));
      for (int loop = 0; loop < layer.loops.size(); ++loop)
        mapping.block[loop] = number(node.children[loop], layer.loops[loop]);
    } else if (key == "pixel_ways" || key == "channel_ways") {
      (key == "pixel_ways" ? mapping.pixel_ways : mapping.channel_ways) =
          number(node, config.tiles);
    } else if (key == "order") {
      mapping.channels_outer = choice(node, "channels_outer", "pixels_outer");
    } else if (key == "buffers") {
      mapping.buffers = number(node, 4);
    } else if (key == "multicast") {
      mapping.multicast = choice(node, "true", "false");
    } else {
      refuse(node, fmt::format("unknown key {}; a mapping has block, pixel_ways, channel_ways, "
                               "order, buffers and multicast",
                               quote(node.key)));
    }
  }
}

}  // namespace tosim
