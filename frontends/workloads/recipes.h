#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "frontends/workloads/arguments.h"
#include "frontends/workloads/quantized_graph.h"

/// One function for each built-in workload. workloads.cpp lists them with their parameters, and
/// gives each function all of its own.
namespace tosim::workloads {

// In convolutional_networks.cpp.
void build_convolution(QuantizedGraph& network, const Arguments& arguments);
void build_keyword_spotter(QuantizedGraph& network, const Arguments& arguments);
void build_resnet18(QuantizedGraph& network, const Arguments& arguments);
void build_resnet50(QuantizedGraph& network, const Arguments& arguments);
void build_mobilenet_v2(QuantizedGraph& network, const Arguments& arguments);
void build_mobilenet_v3(QuantizedGraph& network, const Arguments& arguments);
void build_unet(QuantizedGraph& network, const Arguments& arguments);

// In transformers.cpp.
void build_gemm(QuantizedGraph& network, const Arguments& arguments);
void build_transformer_encoder(QuantizedGraph& network, const Arguments& arguments);
void build_llm_decode(QuantizedGraph& network, const Arguments& arguments);

}  // namespace tosim::workloads
