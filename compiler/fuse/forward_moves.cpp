#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/fuse/fuse.h"

namespace tosim {
namespace {

/// A view in some layer, and what it is to become.
struct ViewChange {
  View* view = nullptr;
  View replacement;
};

/// Whether elements that were neighbours along the innermost axis still are, so that they can still
/// be moved in bursts.
bool keeps_runs(const View& before, const View& after) {
  const int inner = static_cast<int>(storage_order(before).back());
  const bool had_runs = before.shape[inner] > 1 && std::abs(before.strides[inner]) == 1;
  return !had_runs || after.strides[inner] == before.strides[inner];
}

/// Whether the move copies each element of a working storage once, to where it is not overwritten.
bool can_replace_source(const Network& network, const Layer& move) {
  const View& from = move.inputs[0].view;
  const Storage& source = network.storages[from.storage];
  const Storage& target = network.storages[move.output->storage];
  if (!source.is_replaceable() || target.is_rewritten) return false;
  return source.count == move.loops.product() && distinct_element_count(from) == source.count;
}

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

class MoveForwarder {
 public:
  explicit MoveForwarder(Network& network)
      : network_(network), uses_(network), heirs_(network.layers.size()) {}

  void run() && {
    // The last move goes first. In a chain of moves each view then goes straight to the end of the
    // chain, and not along all its links.
    for (auto number = static_cast<int32_t>(network_.layers.size()) - 1; number >= 0; --number) {
      if (network_.layers[number].as<MoveKernel>() != nullptr) forward(number);
    }
    std::vector<bool> is_forwarded;
    for (int32_t number = 0; number < std::ssize(heirs_); ++number) {
      is_forwarded.push_back(heirs_[number].has_value());
      if (is_forwarded.back()) bequeath_operators(number);
    }
    remove_layers(network_, is_forwarded);
  }

 private:
  /// Finds every other view of the move's source in its target. Gives nothing if one is irregular
  /// there, or loses its runs.
  std::optional<std::vector<ViewChange>> redirected_views(int32_t move) const {
    const View& from = network_.layers[move].inputs[0].view;
    const View& to = *network_.layers[move].output;
    std::vector<View*> views;
    for (const auto* users : {&uses_.writers[from.storage], &uses_.readers[from.storage]}) {
      for (const int32_t user : *users) {
        if (user == move || heirs_[user]) continue;
        Layer::for_each_view(network_.layers[user], [&](View& view, bool /*writes*/) {
          if (view.storage == from.storage) views.push_back(&view);
        });
      }
    }
    std::vector<ViewChange> changes;
    for (View* view : views) {
      const std::optional<View> moved = corresponding(*view, from, to);
      if (!moved || !keeps_runs(*view, *moved)) return std::nullopt;
      changes.push_back({.view = view, .replacement = *moved});
    }
    return changes;
  }

  /// Makes a move needless if it can, and keeps the uses up to date for the other moves.
  void forward(int32_t number) {
    const Layer& move = network_.layers[number];
    if (!can_replace_source(network_, move)) return;
    const std::optional<std::vector<ViewChange>> changes = redirected_views(number);
    if (!changes) return;
    for (const ViewChange& change : *changes) *change.view = change.replacement;

    const StorageId source = move.inputs[0].view.storage;
    const StorageId target = move.output->storage;
    std::erase_if(uses_.writers[source],
                  [&](int32_t writer) { return heirs_[writer].has_value(); });
    heirs_[number] = std::ranges::max(uses_.writers[source]);
    append(uses_.writers[target], uses_.writers[source]);
    append(uses_.readers[target], uses_.readers[source]);
  }

  /// Moves must come in their order, so that an heir that is needless too knows its own already.
  void bequeath_operators(int32_t move) {
    int32_t& heir = *heirs_[move];
    heir = heirs_[heir].value_or(heir);
    append(network_.layers[heir].operators, network_.layers[move].operators);
  }

  Network& network_;
  Uses uses_;  // They still list the needless moves.
  /// For each needless move, the last writer of its source, which takes over its operators' names.
  std::vector<std::optional<int32_t>> heirs_;
};

}  // namespace

void forward_moves(Network& network) { MoveForwarder(network).run(); }

}  // namespace tosim
