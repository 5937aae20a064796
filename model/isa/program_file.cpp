#include "model/isa/program_file.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/base/digest.h"
#include "model/base/files.h"
#include "model/base/limits.h"
#include "model/base/rounding.h"
#include "model/config/config_file.h"
#include "model/config/config_keys.h"
#include "model/numeric/ranges.h"
#include "program_generated.h"

namespace tosim {
namespace {

constexpr int64_t kPrefixBytes = sizeof(flatbuffers::uoffset_t);
constexpr int64_t kPayloadAlignment = 64;

constexpr std::string_view kSealMark = "TSIMSEAL";
constexpr int64_t kSealBytes = kDigestDigits + kSealMark.size();

std::string_view as_text(const Bytes& content) {
  return {reinterpret_cast<const char*>(content.data()), static_cast<size_t>(content.size())};
}

bool has_identifier(const Bytes& content) {
  return content.size() >= 3 * kPrefixBytes &&
         flatbuffers::BufferHasIdentifier(content.data(), stored::ProgramIdentifier(), true);
}

bool has_seal(const Bytes& content) {
  return content.size() >= kSealBytes && as_text(content).ends_with(kSealMark);
}

using Builder = flatbuffers::FlatBufferBuilder;

template <typename Items, typename Convert>
auto convert_all(const Items& items, Convert convert) {
  std::vector<decltype(convert(*items.begin()))> converted;
  converted.reserve(items.size());
  for (const auto& item : items) converted.push_back(convert(item));
  return converted;
}

// Arguments are built in statements of their own, so that every compiler lays a file out alike.
auto store_tensor(Builder& builder, const ProgramTensor& place) {
  const auto& [tensor, address, domain, scaling] = place;
  const auto name = builder.CreateString(tensor.name);
  const auto shape = builder.CreateVector(tensor.shape);
  return stored::CreateTensor(builder, name, static_cast<uint8_t>(tensor.type), shape, address,
                              domain.low, domain.high, domain.distinct, domain.is_unsigned,
                              scaling ? scaling->scale : 0, scaling ? scaling->zero_point : 0);
}

auto store_layer(Builder& builder, const LayerRecord& layer) {
  const auto name = builder.CreateString(layer.name);
  const auto operators = builder.CreateVectorOfStrings(layer.operators);
  const auto tiling = builder.CreateString(layer.tiling);
  const auto runner_up = builder.CreateString(layer.runner_up);
  const auto placement = builder.CreateString(layer.placement);
  return stored::CreateLayer(builder, name, operators, layer.predicted_cycles, tiling, runner_up,
                             placement);
}

auto store_block(Builder& builder, const BlockRecord& block) {
  const auto shape = builder.CreateVector(block.shape.begin(), block.shape.size());
  const auto strides = builder.CreateVector(block.strides.begin(), block.strides.size());
  return stored::CreateBlock(builder, block.command, block.tensor, block.offset, shape, strides);
}

void store_head(Builder& builder, const Program& program) {
  const auto tables = [&](const auto& items, auto store) {
    return convert_all(items, [&](const auto& item) { return store(builder, {item}); });
  };
  const auto constants = convert_all(program.constants, [](const ConstantSegment& segment) {
    return stored::Segment(segment.address, segment.data.size());
  });
  const auto buffers = convert_all(program.buffers, [](const BufferRecord& buffer) {
    return stored::Buffer(buffer.tile, buffer.size_bytes, buffer.first_command,
                          buffer.last_command);
  });
  const auto inputs = tables(program.inputs, store_tensor);
  const auto outputs = tables(program.outputs, store_tensor);
  const auto intermediates = tables(program.intermediates, store_tensor);
  const auto layers = tables(program.layers, store_layer);
  const auto blocks = tables(program.blocks, store_block);
  const auto left_to_host = convert_all(
      program.left_to_host, [&](const std::string& name) { return builder.CreateString(name); });
  const DecoderFacts facts = program.decoder.value_or(DecoderFacts{});
  const stored::Decoder decoder(facts.batch, facts.tokens, facts.context, facts.layers,
                                facts.parameters, facts.cache_bytes);
  stored::FinishSizePrefixedProgramBuffer(
      builder, stored::CreateProgramDirect(
                   builder, kProgramFormatVersion, config_to_json(program.config).c_str(),
                   program.stream.size(), program.command_count, program.stream_address,
                   program.constant_bytes, &constants, &inputs, &outputs, program.inferences,
                   &layers, &intermediates, &blocks, &buffers, program.peak_activation_bytes,
                   program.decoder ? &decoder : nullptr, &left_to_host, kSealBytes));
}

class ProgramReader {
 public:
  ProgramReader(const Bytes& content, std::string_view path) : content_(content), path_(path) {}

  Program read() {
    if (has_seal(content_)) verify_seal();
    const stored::Program& head = verified_head();
    program_.config =
        parse_config(head.config()->string_view(), fmt::format("the config in {}", path_));
    check_config(program_.config);
    read_memory(head);
    read_records(head);
    if (const stored::Decoder* decoder = head.decoder()) read_decoder(*decoder);
    if (head.left_to_host() != nullptr)
      program_.left_to_host = convert_all(
          *head.left_to_host(), [](const flatbuffers::String* name) { return name->str(); });
    return std::move(program_);
  }

 private:
  void require(bool holds, const char* problem) const {
    if (holds) return;
    fail(Failure::bad_input, "{} is a damaged program: {}; compile its graph again", path_,
         problem);
  }

  /// The verifier checks the alignment of a list's length, but not of its 8-byte elements.
  template <typename List>
  const List& aligned(const List* list) const {
    require(list->size() == 0 || (list->Data() - content_.data()) % 8 == 0, "a list is misaligned");
    return *list;
  }

  Bytes take(int64_t size) {
    require(size >= 0, "a part has a negative size");
    if (size > content_.size() - position_) {
      fail(Failure::bad_input,
           "{} is a truncated program: it ends after {} bytes, but {} more should follow byte {}; "
           "copy it again, or compile its graph again",
           path_, content_.size(), size, position_);
    }
    position_ += size;
    return content_.slice(position_ - size, size);
  }

  /// It is judged first, since damage can make the head say anything, even another version.
  void verify_seal() const {
    const int64_t sealed_bytes = content_.size() - kSealBytes;
    const std::string digest = digest_of(content_.span().first(sealed_bytes));
    require(as_text(content_).substr(sealed_bytes, kDigestDigits) == digest,
            "its bytes are not those that were written");
  }

  const stored::Program& verified_head() {
    require(has_identifier(content_), "it lacks the identifier TSIM");
    const int64_t size = kPrefixBytes + flatbuffers::GetPrefixedSize(content_.data());
    const uint8_t* head = take(round_up(size, kPayloadAlignment)).data();
    require(size < int64_t{FLATBUFFERS_MAX_BUFFER_SIZE}, "its head is too large");
    constexpr int kMostNestedTables = 8;
    const int64_t most_tables = size / kPrefixBytes;  // Each starts with an offset.
    const auto verifier = [&] {
      return flatbuffers::Verifier(head, size, kMostNestedTables, most_tables);
    };
    require(verifier().VerifySizePrefixedBuffer<stored::AnyVersion>(nullptr), "it has no version");
    const uint32_t version =
        flatbuffers::GetSizePrefixedRoot<stored::AnyVersion>(head)->format_version();
    if (version < 1 || version > kProgramFormatVersion) {
      fail(Failure::bad_input,
           "{} is a program of format version {}, but this tosim reads 1 to {}; compile its "
           "graph again with this tosim",
           path_, version, kProgramFormatVersion);
    }
    require(verifier().VerifySizePrefixedBuffer<stored::Program>(nullptr),
            "its head is not a valid FlatBuffer");
    return *stored::GetSizePrefixedProgram(head);
  }

  void read_memory(const stored::Program& head) {
    program_.stream = take(head.stream_bytes());
    program_.command_count = head.command_count();
    program_.stream_address = head.stream_address();
    program_.constant_bytes = head.constant_bytes();
    program_.inferences = head.inferences();
    require(program_.constant_bytes >= 0 && program_.constant_bytes <= program_.stream_address &&
                program_.stream_address <= limits::kDramBytes,
            "its memory map is out of range");
    // Without the figure, all the working memory stands for it.
    program_.peak_activation_bytes = head.peak_activation_bytes() >= 0
                                         ? head.peak_activation_bytes()
                                         : program_.stream_address - program_.constant_bytes;
    require(program_.inferences >= 1 && program_.inferences <= limits::kInferences,
            "its number of inferences is out of range");
    require(program_.command_count >= 0 && program_.command_count <= limits::kCommands &&
                program_.command_count <= program_.stream.size() / 4,
            "its number of commands is out of range");
    int64_t end = 0;
    for (const stored::Segment* segment : aligned(head.constants())) {
      Bytes data = take(segment->size_bytes());
      require(
          segment->address() >= end && segment->address() <= program_.constant_bytes - data.size(),
          "its constants overlap or lie out of range");
      end = segment->address() + data.size();
      program_.constants.push_back({.address = segment->address(), .data = std::move(data)});
    }
    take(head.seal_bytes());
    require(position_ == content_.size(), "bytes follow its end");
    require(head.seal_bytes() == 0 || has_seal(content_), "its seal is broken");
    const auto place = [&](const stored::Tensor* tensor) { return read_place(*tensor); };
    program_.inputs = convert_all(*head.inputs(), place);
    program_.outputs = convert_all(*head.outputs(), place);
    for (const ProgramTensor& input : program_.inputs) {
      require(input.address >= program_.constant_bytes, "an input lies among the constants");
    }
  }

  void read_records(const stored::Program& head) {
    program_.layers = convert_all(*head.layers(), [&](const stored::Layer* layer) {
      const auto text = [](const flatbuffers::String* string) { return string->str(); };
      require(layer->predicted_cycles() >= 0 && layer->predicted_cycles() < int64_t{1} << 48,
              "a layer's predicted cycles are out of range");
      return LayerRecord{.name = text(layer->name()),
                         .operators = convert_all(*layer->operators(), text),
                         .predicted_cycles = layer->predicted_cycles(),
                         .tiling = text(layer->tiling()),
                         .runner_up = text(layer->runner_up()),
                         .placement = text(layer->placement())};
    });
    program_.intermediates = convert_all(
        *head.intermediates(), [&](const stored::Tensor* tensor) { return read_tensor(*tensor); });
    program_.blocks =
        convert_all(*head.blocks(), [&](const stored::Block* block) { return read_block(*block); });
    program_.buffers = convert_all(*head.buffers(), [&](const stored::Buffer* buffer) {
      require(buffer->tile() >= 0 && buffer->tile() < program_.config.tiles &&
                  buffer->size_bytes() >= 0 &&
                  buffer->size_bytes() <= program_.config.sram.size_bytes &&
                  buffer->first_command() >= 0 &&
                  buffer->first_command() <= buffer->last_command() &&
                  buffer->last_command() <= program_.command_count,
              "a buffer is out of range");
      return BufferRecord{.tile = buffer->tile(),
                          .size_bytes = buffer->size_bytes(),
                          .first_command = buffer->first_command(),
                          .last_command = buffer->last_command()};
    });
  }

  void read_decoder(const stored::Decoder& stored) {
    require(stored.batch() >= 1 && stored.tokens() >= 1, "its language model takes no tokens");
    program_.decoder = DecoderFacts{.batch = stored.batch(),
                                    .tokens = stored.tokens(),
                                    .context = stored.context(),
                                    .layers = stored.layers(),
                                    .parameters = stored.parameters(),
                                    .cache_bytes = stored.cache_bytes()};
  }

  Tensor read_tensor(const stored::Tensor& stored) const {
    require(stored.type() <= static_cast<uint8_t>(kLastType), "a tensor has an unknown type");
    require(aligned(stored.shape()).size() <= limits::kRank, "a tensor's rank is past the limit");
    Tensor tensor{.name = stored.name()->str(),
                  .type = static_cast<Type>(stored.type()),
                  .shape = Shape(stored.shape()->begin(), stored.shape()->end())};
    auto bytes = static_cast<double>(size_bytes(tensor.type));
    for (const int64_t extent : tensor.shape) {
      bytes *= static_cast<double>(std::max<int64_t>(extent, 1));
      require(extent >= 0 && bytes <= limits::kTensorBytes, "a tensor's size is past the limit");
    }
    return tensor;
  }

  ProgramTensor read_place(const stored::Tensor& stored) const {
    ProgramTensor place{.tensor = read_tensor(stored),
                        .address = stored.address(),
                        .domain = {.low = stored.domain_low(),
                                   .high = stored.domain_high(),
                                   .distinct = stored.distinct(),
                                   .is_unsigned = stored.is_unsigned()}};
    require(
        place.address >= 0 && place.address <= program_.stream_address - place.tensor.byte_count(),
        "a tensor lies outside its memory");
    require(std::isfinite(place.domain.low) && std::isfinite(place.domain.high),
            "an input's range is not finite");
    if (stored.scale() == 0) return place;
    require(std::isnormal(static_cast<float>(stored.scale())) && stored.scale() > 0 &&
                width_bits(place.tensor.type) <= 32 && !is_float(place.tensor.type) &&
                fits(place.tensor.type, stored.zero_point()),
            "a tensor's scale or zero point is out of range");
    place.scaling = Scaling{.scale = stored.scale(), .zero_point = stored.zero_point()};
    return place;
  }

  BlockRecord read_block(const stored::Block& stored) const {
    const auto rank = aligned(stored.shape()).size();
    require(stored.tensor() >= 0 && stored.tensor() < std::ssize(program_.intermediates) &&
                rank <= Dims::kCapacity && aligned(stored.strides()).size() == rank,
            "a block does not match its tensor");
    BlockRecord block{
        .command = stored.command(), .tensor = stored.tensor(), .offset = stored.offset()};
    auto lowest = static_cast<double>(block.offset);
    double highest = lowest;
    double elements = 1;
    for (flatbuffers::uoffset_t axis = 0; axis < rank; ++axis) {
      block.shape.push_back(stored.shape()->Get(axis));
      block.strides.push_back(stored.strides()->Get(axis));
      require(block.shape.back() > 0, "a block is empty");
      const auto extent = static_cast<double>(block.shape.back());
      const double reach = (extent - 1) * static_cast<double>(block.strides.back());
      lowest += std::min(reach, 0.0);
      highest += std::max(reach, 0.0);
      elements *= extent;
    }
    const auto count = static_cast<double>(program_.intermediates[block.tensor].count());
    require(lowest >= 0 && highest < count && elements <= count, "a block lies outside its tensor");
    return block;
  }

  const Bytes& content_;
  std::string_view path_;
  int64_t position_ = 0;
  Program program_;
};

}  // namespace

bool is_program_file(const Bytes& content) { return has_identifier(content) || has_seal(content); }

Program read_program(const Bytes& content, std::string_view path) {
  return ProgramReader(content, path).read();
}

void write_program(const Program& program, const std::string& path) {
  Builder builder;
  store_head(builder, program);
  static constexpr std::array<uint8_t, kPayloadAlignment> kPadding{};
  const int64_t size = builder.GetSize();
  std::vector<std::span<const uint8_t>> parts = {
      {builder.GetBufferPointer(), builder.GetSize()},
      std::span(kPadding).first(round_up(size, kPayloadAlignment) - size),
      program.stream.span()};
  for (const ConstantSegment& segment : program.constants) parts.push_back(segment.data.span());
  const std::string seal = digest_of_parts(parts).append(kSealMark);
  parts.emplace_back(reinterpret_cast<const uint8_t*>(seal.data()), seal.size());
  write_file(path, parts);
}

}  // namespace tosim
