#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "test/support/expect_failure.h"
#include "test/support/running.h"
#include "tosa/file/read_graph.h"
#include "tosa/file/write_graph.h"
#include "tosa/graph/graph_builder.h"

namespace tosim {
namespace {

using Values = std::vector<double>;

/// Fibonacci's numbers, by a loop whose body hands one of its inputs on in another place.
Graph fibonacci(double steps) {
  GraphBuilder graph;
  const auto number = [&](double value) { return graph.constant_of(Type::int32, {1}, {value}); };
  const auto state = [&] {
    return std::array{graph.input("", Type::int32, {1}), graph.input("", Type::int32, {1}),
                      graph.input("", Type::int32, {1})};
  };
  const int32_t condition = graph.begin_block("condition");
  graph.output(graph.add(OpKind::greater, {state()[0], number(0)}, Type::boolean, {1}));
  graph.end_block();
  const int32_t body = graph.begin_block("body");
  const auto [count, a, b] = state();
  for (const TensorId id : {graph.add(OpKind::sub, {count, number(1)}, Type::int32, {1}),
                            graph.add(OpKind::add, {a, b}, Type::int32, {1}), a})
    graph.output(id);
  graph.end_block();
  const std::vector results = {graph.declare("", Type::int32, {1}),
                               graph.declare("", Type::int32, {1}),
                               graph.declare("", Type::int32, {1})};
  graph.add({OpKind::while_loop,
             {number(steps), number(1), number(0)},
             results,
             {.blocks = {condition, body}}});
  graph.output(results[2]);
  return read_graph(write_graph(graph.finish()), "saved");
}

TEST(Control, ALoopRunsAsBranchesWithOrWithoutValues) {
  const tosim::Run run = run_checked(fibonacci(10));
  EXPECT_EQ(values_of(run.result.outputs[0]), Values{55});
  EXPECT_EQ(time_graph(fibonacci(10)).cycles, run.result.statistics.cycles);
  EXPECT_LT(time_graph(fibonacci(0)).cycles, run.result.statistics.cycles / 5);
  EXPECT_EQ(values_of(run_checked(fibonacci(10), {}, 3).result.outputs[0]), Values{55});
}

TEST(Control, ALoopStopsAtItsLimit) {
  run_model({.graph = fibonacci(5)}, {}, {.simulation = {.loop_limit = 5}});
  expect_failure(Failure::bad_input, {"WHILE_LOOP", "limit of 4"},
                 [] { run_model({.graph = fibonacci(5)}, {}, {.simulation = {.loop_limit = 4}}); });
}

TEST(Control, AnOverflowEarlyInALongProgramIsWhatStopsIt) {
  GraphBuilder graph;
  const TensorId input = graph.input("x", Type::int32, {4096});
  graph.output(graph.add(OpKind::add, {input, graph.constant_of(Type::int32, {1}, {INT32_MAX})},
                         Type::int32, {4096}));
  const Model model{.graph = graph.finish()};
  const auto message = [&](int64_t threads) {
    try {
      run_model(model, config_with({"sram.size=256"}),
                {.simulation = {.wiring = Wiring::direct, .threads = threads}});
    } catch (const Error& error) {
      EXPECT_EQ(error.failure(), Failure::unpredictable);
      return std::string(error.what());
    }
    return std::string();
  };
  EXPECT_NE(message(1), "");
  EXPECT_EQ(message(1), message(3));
}

TEST(Control, AVariableKeepsItsValueFromOneInferenceToTheNext) {
  GraphBuilder graph;
  const TensorId total = graph.variable(
      "total", Type::int32, {1}, graph.tensor(graph.constant_of(Type::int32, {1}, {100})).data);
  const TensorId before = graph.add(OpKind::variable_read, {total}, Type::int32, {1});
  graph.add({OpKind::variable_write,
             {graph.add(OpKind::add, {before, graph.constant_of(Type::int32, {1}, {7})},
                        Type::int32, {1})},
             {total}});
  graph.output(before);
  EXPECT_EQ(
      values_of(
          run_checked(read_graph(write_graph(graph.finish()), "saved"), {}, 4).result.outputs[0]),
      Values{121});
}

TEST(Control, ReadingAVariableWithoutAValueIsUnpredictable) {
  GraphBuilder graph;
  graph.output(graph.add(OpKind::variable_read, {graph.variable("state", Type::int8, {1})},
                         Type::int8, {1}));
  expect_failure(Failure::unpredictable, {"'state'", "no initial value"},
                 [&] { run_checked(graph.finish()); });
}

}  // namespace

}  // namespace tosim
