// Adds the transfers that fill buffers, from wherever their elements are.
//
// Elements of an activation are gathered from the homes of its blocks, on any tile, with one copy
// for each series of like parts; all else comes from a shared memory. Buffers that are loaded
// together share each copy, as a multicast.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "compiler/place/buffers.h"
#include "compiler/place/staging.h"

namespace tosim {

class Loader {
 public:
  Loader(const Network& network, const Plan& plan, const ActivationBlocks& activations,
         DramLayout& dram, TaskList& tasks, Buffers& buffers)
      : network_(network),
        activations_(activations),
        dram_(dram),
        tasks_(tasks),
        buffers_(buffers),
        staging_(plan, dram, tasks) {}

  /// Fills new buffers that all want the same elements. With `keeps_constants`, a constant that is
  /// not resident where it goes passes through a resident source, if there is room for one. With
  /// `staging_layer`, the elements pass through that layer's part of the L2.
  void load(std::span<const BufferId> targets, int32_t layer, bool keeps_constants,
            std::optional<int32_t> staging_layer = std::nullopt);
  void forget_staged() { staging_.forget(); }

 private:
  std::optional<BufferId> resident_source_for(const View& elements, int32_t layer);
  /// Loads the parts that lie in a graph's input, and leaves the others.
  void load_given(std::vector<RequestPart>& parts, std::span<const BufferId> targets,
                  int32_t layer);
  void gather(std::span<const RequestPart> parts, std::span<const BufferId> targets, int32_t layer);
  /// From a buffer, or from a shared memory if there is none, to a buffer at address 0. `place`
  /// counts elements from the start of that.
  CopyCommand copy_from(std::optional<BufferId> source, const View& elements, const View& place);
  /// Aims such a copy at the targets.
  TaskId add_copy(CopyCommand copy, std::span<const BufferId> targets, int32_t layer, TaskLane lane,
                  std::optional<int32_t> staging_layer = std::nullopt);

  const Network& network_;
  const ActivationBlocks& activations_;
  DramLayout& dram_;
  TaskList& tasks_;
  Buffers& buffers_;
  Staging staging_;
};

}  // namespace tosim
