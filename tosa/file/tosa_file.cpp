#include "tosa/file/tosa_file.h"

#include <flatbuffers/idl.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/base/error.h"
#include "model/base/files.h"
#include "model/base/limits.h"
#include "model/base/spelling.h"
#include "schemas/tosa_0_50_bfbs_generated.h"
#include "schemas/tosa_0_50_generated.h"
#include "schemas/tosa_0_60_bfbs_generated.h"
#include "schemas/tosa_0_60_generated.h"
#include "schemas/tosa_1_0_bfbs_generated.h"
#include "schemas/tosa_1_0_generated.h"
#include "schemas/tosa_version_generated.h"
#include "tosa/file/read_graph.h"

namespace tosim {
namespace {

struct FileSchema {
  std::span<const uint8_t> schema;
  bool (*verify)(flatbuffers::Verifier&);
};

template <typename Schema>
FileSchema layout(bool (*verify)(flatbuffers::Verifier&)) {
  return {{Schema::data(), Schema::size()}, verify};
}

FileSchema layout_of(TosaVersion version) {
  if (version == TosaVersion::v0_50)
    return layout<fb::v0_50::FileBinarySchema>(fb::v0_50::VerifyFileBuffer);
  if (version >= TosaVersion::v1_0)
    return layout<fb::v1::FileBinarySchema>(fb::v1::VerifyFileBuffer);
  return layout<fb::v0_60::FileBinarySchema>(fb::v0_60::VerifyFileBuffer);
}

bool passes(const Bytes& content, bool (*verify)(flatbuffers::Verifier&)) {
  // Large constants lie after the flatbuffer itself, which is shorter than 2 GiB.
  const auto size =
      static_cast<uint32_t>(std::min<int64_t>(content.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1));
  flatbuffers::Verifier verifier(content.data(), size, /*max_depth=*/16, /*max_tables=*/size / 4);
  return verify(verifier);
}

bool is_binary(const Bytes& content) {
  return content.size() >= 8 && std::memcmp(content.data() + 4, "TOSA", 4) == 0 &&
         content.data()[3] < ' ';
}

TosaVersion version_numbered(int64_t major, int64_t minor) {
  if (major == 1 && minor == 0) return TosaVersion::v1_0;
  if (major == 1 && minor == 1) return TosaVersion::v1_1;
  if (major == 0 && minor >= 50 && minor <= 90 && minor % 10 == 0)
    return static_cast<TosaVersion>((minor - 50) / 10);
  fail(Failure::bad_input, "it is TOSA {}.{}, and tosim reads 0.50 to 1.0 and the 1.1 draft", major,
       minor);
}

[[noreturn]] void refuse_damaged(const char* hint) {
  fail(Failure::bad_input, "it is not a well-formed TOSA flatbuffer: it is truncated or damaged{}",
       hint);
}

TosaVersion verified_version(const Bytes& content) {
  if (!passes(content, fb::VerifyPreambleBuffer)) refuse_damaged("");
  const fb::Version* stated = fb::GetPreamble(content.data())->version();
  if (stated == nullptr || stated->_minor() < 0) {
    // A file may pass as both, but a region that is read as a block has no tensors.
    if (passes(content, fb::v0_50::VerifyFileBuffer)) {
      const auto* blocks = fb::v0_50::GetFile(content.data())->blocks();
      if (blocks != nullptr && blocks->size() > 0 && blocks->Get(0)->tensors() != nullptr)
        return TosaVersion::v0_50;
    }
    if (passes(content, fb::v0_60::VerifyFileBuffer)) return TosaVersion::v0_60;
    refuse_damaged("");
  }
  const TosaVersion version = version_numbered(std::max(stated->_major(), 0), stated->_minor());
  if (!passes(content, layout_of(version).verify)) {
    refuse_damaged(stated->_draft() && version >= TosaVersion::v1_0
                       ? ", or has the layout of an early draft"
                       : "");
  }
  return version;
}

/// Where the graph starts: text may have a title above it.
size_t find_text_graph(std::string_view text) {
  for (size_t at = text.find('{'); at != std::string_view::npos; at = text.find('{', at + 1)) {
    const size_t key = std::min(text.find_first_not_of(" \t\r\n\"", at + 1), text.size());
    const std::string word = fold_name(text.substr(key, 7));
    const bool is_graph =
        word == "regions" || word.starts_with("blocks") ||
        (word == "version" && fold_name(text.substr(key, 400)).find("_m") != std::string::npos);
    if (is_graph) return at;
  }
  return std::string_view::npos;
}

std::optional<int64_t> number_after(std::string_view text, std::string_view key) {
  const size_t at = text.find(key);
  if (at == std::string_view::npos) return std::nullopt;
  const size_t start = std::min(text.find_first_not_of("\": \t\r\n", at + key.size()), text.size());
  int64_t number = -1;
  std::from_chars(text.data() + start, text.data() + text.size(), number);
  return number < 0 ? std::nullopt : std::optional(number);
}

TosaFile parse_text(std::string_view text) {
  const size_t start = std::min(find_text_graph(text), text.size());
  // Blank lines stand in for the title, so that the parser's line numbers are the file's.
  const std::string graph =
      std::string(std::count(text.begin(), text.begin() + start, '\n'), '\n') +
      std::string(text.substr(start));
  TosaVersion version =
      graph.find("regions") == std::string::npos ? TosaVersion::v0_50 : TosaVersion::v0_60;
  if (const auto minor = number_after(graph, "_minor"))
    version = version_numbered(number_after(graph, "_major").value_or(0), *minor);
  const FileSchema layout = layout_of(version);
  flatbuffers::Parser parser;
  ensure(parser.Deserialize(layout.schema.data(), layout.schema.size()), "a schema loads");
  if (!parser.ParseJson(graph.c_str())) {
    fail(Failure::bad_input, "its text does not parse, at line {}", trim(parser.error_));
  }
  const uint8_t* const bytes = parser.builder_.GetBufferPointer();
  TosaFile file{Bytes(std::vector(bytes, bytes + parser.builder_.GetSize())), version};
  if (!passes(file.content, layout.verify)) refuse_damaged("");
  return file;
}

/// A writer sets a bit for each feature that changes the meaning of fields which a reader may lack.
void check_features(const Fields& root) {
  constexpr int64_t kKnownFeatures = 0b111;  // Unused, block-scaled tensors, unsigned casts.
  const int64_t unknown = root.table("compatibility").integer("features") & ~kKnownFeatures;
  if (unknown == 0) return;
  fail(Failure::bad_input,
       "it needs a reader with the features {:#x}, which came after the draft of TOSA 1.1 that "
       "tosim follows",
       static_cast<uint64_t>(unknown));
}

}  // namespace

bool looks_like_graph(const Bytes& content) {
  const std::string_view start(reinterpret_cast<const char*>(content.data()),
                               std::min<int64_t>(content.size(), 1 << 16));
  return is_binary(content) || find_text_graph(start) != std::string_view::npos;
}

TosaFile open_tosa_file(const Bytes& content, const std::string& path) {
  TosaFile file = is_binary(content) ? TosaFile{content, verified_version(content)}
                                     : parse_text(text_of(content, path));
  file.root = Fields(layout_of(file.version).schema.data(), file.content.data());
  file.outside = file.content;
  check_features(file.root);
  return file;
}

}  // namespace tosim
