#include "sim/platform/image.h"

#include "model/base/files.h"
#include "model/config/config_file.h"
#include "model/isa/program_file.h"
#include "sim/effects/program_dram.h"

namespace tosim {
namespace {

std::vector<Image::Tensor> places_of(const std::vector<ProgramTensor>& tensors) {
  std::vector<Image::Tensor> places;
  for (const auto& [tensor, address, domain, scaling] : tensors) {
    places.push_back({.name = tensor.name,
                      .type = std::string(name_of(tensor.type)),
                      .shape = tensor.shape,
                      .offset = static_cast<uint64_t>(address),
                      .size_bytes = static_cast<uint64_t>(tensor.byte_count())});
  }
  return places;
}

}  // namespace

Image load_image(const std::string& path) {
  const Program program = read_program(read_file(path), path);
  ProgramDram dram(program);
  Image image{.config = config_to_yaml(program.config),
              .memory = std::vector<uint8_t>(dram.size()),
              .stream_offset = static_cast<uint64_t>(program.stream_address),
              .stream_bytes = static_cast<uint64_t>(program.stream.size()),
              .inputs = places_of(program.inputs),
              .outputs = places_of(program.outputs)};
  dram.read(0, image.memory);
  return image;
}

}  // namespace tosim
