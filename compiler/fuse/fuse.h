// The passes over a lowered network, before it is mapped. They save trips through memory by joining
// layers and rewriting views. Each keeps what verify() checks, and none changes an output bit.
#pragma once

#include "compiler/ir/network.h"
#include "model/config/config.h"

namespace tosim {

/// A chain's tables, with one element of each other operand, may take one part in this many of the
/// SRAM. A guess that leaves room for blocks of a useful size.
inline constexpr int64_t kSramPartsPerChain = 4;

/// Lets a sum or a maximum read int8 elements and subtract their zero point itself, where a chain
/// does nothing but that to make int32 of them. Quantised means and softmaxes start so.
void reduce_bytes(Network& network);

/// Where bytes are summed down an image and then across it, swaps the two sums, so that the first
/// can start before the image is whole.
void sum_rows_first(Network& network);

/// Joins an element-wise layer to the one that is its only reader, so that what passes between them
/// never reaches memory. Every step keeps its own rounding. The reader must read each element just
/// once, and the joined chain must fit one command.
void fuse_elementwise(Network& network, const Config& config);

/// Replaces a chain from one int8 operand to int8, such as a swish, by a table of its 256 results.
/// A chain that fails a REQUIRE for any of the 256 stays as it is.
void tabulate_chains(Network& network, const Config& config);

/// Where a move repeats each matrix for several products, as the keys and values are repeated for
/// the heads that share them, lets those products share the one matrix instead.
void share_weights(Network& network);

/// Lets a SCATTER write its rows straight into the variable that it reads and whose new value it
/// is, as with a cache of fixed size.
void scatter_in_place(Network& network);

/// Where a graph's input is copied only to be joined with some new rows and be the weights of
/// products, as a cache is, lets those load it from where it lies. It becomes a Storage::given.
void join_in_place(Network& network);

/// Finds each attention whose scores would crowd the SRAM: a product of two activations, layers
/// that work along its rows, and a product of those rows with a third. Makes its layers neighbours,
/// and sets their `attention`.
void group_attention(Network& network, const Config& config);

/// Removes a move of a whole working storage by letting whatever writes or reads that storage use
/// the move's target instead, unless that would break up their runs of neighbouring elements.
void forward_moves(Network& network);

/// Turns the moves that change the innermost axis, or have only short runs, into chains for the
/// vector unit. A DMA channel would have to do them a few elements at a time.
void vectorize_moves(Network& network);

/// Loads a small input that several layers read many times over just once, into a working storage.
/// Unlike the input, that can stay on chip.
void stage_inputs(Network& network, const Config& config);

/// Moves a product ahead of the layers of the vector unit before it, if it needs none of them, so
/// that the array works while they do. Only one with a small result moves, since that lives longer.
void hoist_products(Network& network, const Config& config);

/// Sets `coded_share` on the constants that compression would shrink enough, by a sample of each.
void choose_compression(Network& network);

/// Sets `affects_timing` on the storages whose values reach a branch or an index. Even a run that
/// only counts cycles has to compute these.
void mark_timing_slice(Network& network);

}  // namespace tosim
