// A Gaussian process: predicts a figure, and how unsure that is, from the examples seen so far.
//
// Its prior is a linear trend plus a Matérn 5/2 field plus noise. The field has a length for each
// feature, so keys that do not matter drop out. Those lengths and the three variances are fitted by
// climbing their posterior density, a few steps at each fit, from where the last fit ended.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace tosim {

/// The inputs of one example, each of which should span about 1.
using Features = std::vector<double>;

struct Belief {
  double mean = 0;
  double deviation = 0;
};

/// What a fitted process believes of a growing list of queries.
class Forecast {
 public:
  struct State;
  explicit Forecast(std::unique_ptr<State> state);
  Forecast(Forecast&&) noexcept;
  Forecast& operator=(Forecast&&) noexcept;
  ~Forecast();

  /// They are numbered from 0, on from the earlier ones.
  void add_queries(std::span<const Features> queries);
  Belief at(size_t query) const;
  /// Takes it that the query will be measured, which makes those near it less unsure. No query may
  /// be added afterwards.
  void expect_measurement(size_t query);

 private:
  std::unique_ptr<State> state_;
};

class GaussianProcess {
 public:
  /// There must be an example, and the same number of features in every call.
  Forecast fit(std::span<const Features> examples, std::span<const double> values);

 private:
  std::vector<double> log_parameters_;
};

}  // namespace tosim
