#include "model/base/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <span>
#include <sstream>

#include "model/base/error.h"
#include "model/base/limits.h"
#include "model/base/spelling.h"

namespace tosim {
namespace {

using Kind = YamlNode::Kind;

constexpr std::string_view kMergeKey = "<<";

/// Builds the tree from the parser's events. Every node is paid for before it is made, copies for
/// anchors and aliases included, so the limits bound the memory taken.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string_view origin) : origin_(origin) {}

  YamlNode take_root() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add_leaf({.line = mark.line + 1}, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    // The parser takes such a key and its value for one word. "?" is the tag of unquoted text.
    if (tag == "?" && value.find(":\u00a0") != std::string::npos)
      refuse(mark.line + 1, "a colon is followed by a no-break space, where a plain one is needed");
    add_leaf({.kind = Kind::scalar, .line = mark.line + 1, .text = value}, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) refuse(mark.line + 1, "an alias is inside the value it names");
    pay_for(found->second, mark.line + 1, open_.size());
    add(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open({.kind = Kind::list, .line = mark.line + 1}, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open({.kind = Kind::map, .line = mark.line + 1}, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    YamlNode node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    YamlNode key;  ///< A scalar while it waits for its value.
    std::map<std::string, int> key_lines;
  };

  [[noreturn]] void refuse(int line, const std::string& cause) const {
    fail(Failure::bad_input, "{}, line {}: {}", origin_, line, cause);
  }

  void pay_for(const YamlNode& node, int line, size_t depth) {
    bytes_ += static_cast<int64_t>(node.key.size() + node.text.size());
    if (++values_ > limits::kYamlValues || bytes_ > limits::kYamlBytes) {
      refuse(line, fmt::format("with its aliases expanded, the YAML passes the limit of {} values "
                               "or {} bytes",
                               limits::kYamlValues, limits::kYamlBytes));
    }
    if (depth > limits::kYamlNesting) {
      refuse(line, fmt::format("nesting passes the limit of {} levels", limits::kYamlNesting));
    }
    for (const YamlNode& child : node.children) pay_for(child, line, depth + 1);
  }

  void add_leaf(YamlNode node, YAML::anchor_t anchor) {
    pay_for(node, node.line, open_.size());
    add(std::move(node), anchor);
  }

  void open(YamlNode node, YAML::anchor_t anchor) {
    pay_for(node, node.line, open_.size());
    open_.push_back({.node = std::move(node), .anchor = anchor});
  }

  void close() {
    Collection collection = std::move(open_.back());
    open_.pop_back();
    if (collection.key_lines.contains(std::string(kMergeKey))) merge(collection);
    add(std::move(collection.node), collection.anchor);
  }

  /// The map's own keys count before those that it merges, and an earlier map's before a later's.
  void merge(Collection& map) const {
    std::vector<YamlNode>& entries = map.node.children;
    const auto place = std::ranges::find(entries, kMergeKey, &YamlNode::key);
    YamlNode merged = std::move(*place);
    entries.erase(place);
    std::vector<YamlNode> taken;
    for (YamlNode& source :
         merged.kind == Kind::list ? std::span(merged.children) : std::span(&merged, 1)) {
      if (source.kind != Kind::map) refuse(merged.line, "<< takes a map, or a list of maps");
      for (YamlNode& entry : source.children) {
        if (map.key_lines.emplace(entry.key, entry.line).second) taken.push_back(std::move(entry));
      }
    }
    entries.insert(entries.begin(), taken.begin(), taken.end());
  }

  void add(YamlNode node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      pay_for(node, node.line, 0);
      anchors_[anchor] = node;
    }
    if (open_.empty()) {
      root_ = std::move(node);
    } else if (open_.back().node.kind == Kind::list) {
      open_.back().node.children.push_back(std::move(node));
    } else {
      add_to_map(open_.back(), std::move(node));
    }
  }

  void add_to_map(Collection& map, YamlNode node) const {
    if (map.key.kind == Kind::scalar) {
      node.key = std::move(map.key.text);
      node.line = map.key.line;
      map.key = {};
      map.node.children.push_back(std::move(node));
      return;
    }
    if (node.kind != Kind::scalar) refuse(node.line, "expected a name before the colon");
    const auto [earlier, is_new] = map.key_lines.emplace(node.text, node.line);
    if (!is_new) {
      refuse(node.line,
             fmt::format("{} is also on line {}; give it once", quote(node.text), earlier->second));
    }
    map.key = std::move(node);
  }

  std::string_view origin_;
  YamlNode root_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, YamlNode> anchors_;
  int64_t values_ = 0;
  int64_t bytes_ = 0;
};

/// YAML forbids tabs in indentation, but they have one sensible meaning.
std::string indent_with_spaces(std::string_view text) {
  constexpr int kTabWidth = 8;
  std::string spaced;
  bool indenting = true;
  for (const char letter : text) {
    if (indenting && letter == '\t') {
      spaced.append(kTabWidth, ' ');
    } else {
      spaced += letter;
      indenting = letter == '\n' || (indenting && letter == ' ');
    }
  }
  return spaced;
}

/// The parser reads a line without a colon as the start of a long scalar, and stumbles only at the
/// next colon. This names the real cause, if there is such a line before `error_line`.
void refuse_plain_line(const std::string& text, std::string_view origin, int error_line,
                       std::string_view hint = "") {
  std::istringstream lines(text);
  std::string line;
  for (int number = 1; number <= error_line && std::getline(lines, line); ++number) {
    const std::string_view content = trim(std::string_view(line).substr(0, line.find('#')));
    if (content.find_first_of("[{") != std::string_view::npos) return;
    if (content.empty() || content.starts_with('-') || content.ends_with(':')) continue;
    if (content.find(": ") != std::string_view::npos) continue;
    fail(Failure::bad_input,
         "{}, line {}: {} is not 'key: value', with a space after the colon; start a title or a "
         "remark with #{}",
         origin, number, quote(content), hint);
  }
}

/// SCALE-Sim and Vela keep their settings in INI files, which open with a [section].
void refuse_ini_file(const std::string& text, std::string_view origin) {
  if (fold_name(text).find("[architecture_presets]") != std::string::npos) {
    fail(Failure::bad_input,
         "{} is a config of SCALE-Sim, and tosim's are YAML; `tosim config` prints one to start "
         "from. ArrayHeight, ArrayWidth, Dataflow and Bandwidth become mac_array.rows, "
         "mac_array.cols, mac_array.dataflow and dram.bytes_per_cycle, the three SRAMs add up to "
         "sram.size, and tiles is 1",
         origin);
  }
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::string_view content = trim(line);
    if (content.empty() || content.starts_with('#') || content.starts_with(';')) continue;
    if (!content.starts_with('[') || !content.ends_with(']')) return;
    fail(Failure::bad_input, "{} opens with {}, as an INI or TOML file does, but must be YAML",
         origin, quote(content));
  }
}

/// What an editor does not show, and the parser's messages do not name.
std::string unseen_cause(std::string_view text) {
  const auto line_of = [&](size_t at) {
    return 1 + std::count(text.begin(), text.begin() + at + 1, '\n');
  };
  if (const size_t space = text.find("\u00a0"); space != std::string_view::npos)
    return fmt::format("; line {} has a no-break space, where a plain one is needed",
                       line_of(space));
  if (const size_t tab = text.find("\n\t");
      tab != std::string_view::npos && text.find("\n ") != std::string_view::npos)
    return fmt::format("; line {} is indented with a tab, and others with spaces", line_of(tab));
  return {};
}

}  // namespace

YamlNode parse_yaml(std::string_view text, std::string_view origin) {
  if (text.size() > limits::kYamlBytes) {
    fail(Failure::bad_input, "{} has {} bytes, past the limit of {} for YAML", origin, text.size(),
         limits::kYamlBytes);
  }
  // YAML ends a line at a carriage return alone, but yaml-cpp does not.
  std::string lines(text);
  for (size_t at = lines.find('\r'); at != std::string::npos; at = lines.find('\r', at + 1)) {
    if (lines[at + 1] != '\n') lines[at] = '\n';
  }
  const std::string spaced = indent_with_spaces(lines);
  std::istringstream stream(spaced);
  TreeBuilder builder(origin);
  try {
    YAML::Parser parser(stream);
    parser.HandleNextDocument(builder);
    YamlNode root = builder.take_root();
    if (root.kind == Kind::scalar) {
      refuse_ini_file(spaced, origin);
      refuse_plain_line(spaced, origin, root.line);
    }
    while (parser.HandleNextDocument(builder)) {
      const YamlNode next = builder.take_root();
      if (next.kind == Kind::null) continue;
      refuse_ini_file(spaced, origin);
      fail(Failure::bad_input,
           "{}, line {}: this starts a second YAML document; check its indentation, or remove "
           "the --- above it",
           origin, next.line);
    }
    return root;
  } catch (const YAML::Exception& error) {
    refuse_ini_file(spaced, origin);
    const std::string cause = unseen_cause(lines);
    refuse_plain_line(spaced, origin, error.mark.line + 1, cause);
    fail(Failure::bad_input, "{}, line {}: not valid YAML: {}{}", origin, error.mark.line + 1,
         error.msg, cause);
  }
}

}  // namespace tosim
