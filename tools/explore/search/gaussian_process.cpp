#include "tools/explore/search/gaussian_process.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tosim {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// A parameter's logarithm has a normal prior. Values are scaled to a variance of 1.
struct LogPrior {
  double mean = 0;
  double deviation = 1;
};

/// In this order, and then the square of the inverse length of each feature.
enum KernelParameter : Index { kField, kTrend, kNoise, kFirstSharpness };

/// Assumed: the trend explains about as much as the field, which varies over the whole range of a
/// key. The simulator has no noise, but the compiler's choices make neighbours differ as if it had.
constexpr LogPrior kFieldPrior{.mean = -1, .deviation = 1.5};
constexpr LogPrior kTrendPrior{.mean = -1, .deviation = 1.5};
constexpr LogPrior kNoisePrior{.mean = -6, .deviation = 1.5};
constexpr LogPrior kSharpnessPrior{.mean = -0.5, .deviation = 2};
/// Keeps the covariance positive definite where examples coincide.
constexpr double kLeastNoise = 1e-6;

/// A step costs the cube of the number of examples, and with many the parameters barely move.
constexpr int kFirstFitSteps = 30;
constexpr int kFitSteps = 10;
constexpr int kLargeFitSteps = 4;
constexpr Index kLargeFitExamples = 100;
/// Resilient propagation, with the factors of Riedmiller and Braun: each parameter's stride grows
/// while its gradient keeps its sign.
constexpr double kFirstStride = 0.15;
constexpr double kStrideGrowth = 1.2;
constexpr double kStrideShrinkage = 0.5;
constexpr double kLongestStride = 0.7;

LogPrior prior_of(Index parameter) {
  if (parameter == kField) return kFieldPrior;
  if (parameter == kTrend) return kTrendPrior;
  return parameter == kNoise ? kNoisePrior : kSharpnessPrior;
}

/// A column for each.
MatrixXd matrix_of(std::span<const Features> examples) {
  MatrixXd matrix(std::ssize(examples.front()), std::ssize(examples));
  for (Index column = 0; column < matrix.cols(); ++column)
    matrix.col(column) = VectorXd::Map(examples[column].data(), matrix.rows());
  return matrix;
}

struct Covariance {
  explicit Covariance(const VectorXd& log_parameters)
      : field(std::exp(log_parameters[kField])),
        trend(std::exp(log_parameters[kTrend])),
        noise(std::exp(log_parameters[kNoise]) + kLeastNoise),
        sharpness(log_parameters.tail(log_parameters.size() - kFirstSharpness).array().exp()) {}

  /// Between each column of `left` and each of `right`, times the root of 5.
  ArrayXXd distances(const MatrixXd& left, const MatrixXd& right) const {
    const VectorXd scale = (5 * sharpness).cwiseSqrt();
    const MatrixXd a = scale.asDiagonal() * left;
    const MatrixXd b = scale.asDiagonal() * right;
    MatrixXd squares = -2 * a.transpose() * b;
    squares.colwise() += a.colwise().squaredNorm().transpose();
    squares.rowwise() += b.colwise().squaredNorm();
    return squares.array().max(0).sqrt();
  }

  ArrayXXd field_at(const ArrayXXd& distance) const {
    return field * (1 + distance + distance.square() / 3) * (-distance).exp();
  }

  /// The 1 is for the level of the trend.
  ArrayXXd trend_between(const MatrixXd& left, const MatrixXd& right) const {
    const MatrixXd products = left.transpose() * right;
    return trend * (1 + products.array());
  }

  MatrixXd between(const MatrixXd& left, const MatrixXd& right) const {
    return field_at(distances(left, right)) + trend_between(left, right);
  }

  double field;
  double trend;
  double noise;
  VectorXd sharpness;
};

/// Of the log posterior, by each log parameter: Rasmussen and Williams, equation 5.9.
VectorXd gradient_at(const VectorXd& log_parameters, const MatrixXd& inputs,
                     const VectorXd& targets) {
  const Covariance covariance(log_parameters);
  const ArrayXXd distance = covariance.distances(inputs, inputs);
  const ArrayXXd field = covariance.field_at(distance);
  const ArrayXXd trend = covariance.trend_between(inputs, inputs);
  MatrixXd total = field + trend;
  total.diagonal().array() += covariance.noise;
  MatrixXd inverse = MatrixXd::Identity(total.rows(), total.cols());
  Eigen::LLT<MatrixXd>(total).solveInPlace(inverse);
  const VectorXd weights = inverse * targets;
  const ArrayXXd pull = 0.5 * (weights * weights.transpose() - inverse).array();

  VectorXd gradient(log_parameters.size());
  gradient[kField] = (pull * field).sum();
  gradient[kTrend] = (pull * trend).sum();
  gradient[kNoise] = pull.matrix().trace() * covariance.noise;
  // By a log sharpness, the field changes by this times the sharpness and the squared difference.
  const MatrixXd slope = pull * (-5.0 / 6) * covariance.field * (1 + distance) * (-distance).exp();
  const MatrixXd mixed = inputs * slope;
  const VectorXd slope_sums = slope.rowwise().sum();
  for (Index feature = 0; feature < inputs.rows(); ++feature) {
    const VectorXd row = inputs.row(feature);
    const double sum = 2 * (row.cwiseAbs2().dot(slope_sums) - mixed.row(feature).dot(row));
    gradient[kFirstSharpness + feature] = covariance.sharpness[feature] * sum;
  }
  for (Index parameter = 0; parameter < gradient.size(); ++parameter) {
    const auto [mean, deviation] = prior_of(parameter);
    gradient[parameter] -= (log_parameters[parameter] - mean) / (deviation * deviation);
  }
  return gradient;
}

VectorXd climb(VectorXd log_parameters, const MatrixXd& inputs, const VectorXd& targets,
               int steps) {
  VectorXd strides = VectorXd::Constant(log_parameters.size(), kFirstStride);
  VectorXd previous = VectorXd::Zero(log_parameters.size());
  for (int step = 0; step < steps; ++step) {
    const VectorXd gradient = gradient_at(log_parameters, inputs, targets);
    if (!gradient.allFinite()) break;
    for (Index parameter = 0; parameter < gradient.size(); ++parameter) {
      double& stride = strides[parameter];
      const double agreement = gradient[parameter] * previous[parameter];
      if (agreement > 0) stride = std::min(kLongestStride, stride * kStrideGrowth);
      if (agreement < 0) stride *= kStrideShrinkage;
      log_parameters[parameter] += std::copysign(stride, gradient[parameter]);
    }
    previous = gradient;
  }
  return log_parameters;
}

}  // namespace

struct Forecast::State {
  Covariance covariance;
  VectorXd centre;  ///< Of the examples, which is subtracted from all features.
  MatrixXd inputs;
  double value_mean = 0;
  double value_deviation = 1;
  Eigen::LLT<MatrixXd> factor;
  VectorXd weights;

  MatrixXd queries;
  MatrixXd explained;  ///< Each query's covariance with the examples, through the factor's inverse.
  std::vector<VectorXd> expected;  ///< Likewise with each measurement that is expected.
  std::vector<double> means;
  std::vector<double> variances;
};

Forecast::Forecast(std::unique_ptr<State> state) : state_(std::move(state)) {}
Forecast::Forecast(Forecast&&) noexcept = default;
Forecast& Forecast::operator=(Forecast&&) noexcept = default;
Forecast::~Forecast() = default;

void Forecast::add_queries(std::span<const Features> queries) {
  if (queries.empty()) return;
  State& state = *state_;
  const MatrixXd added = matrix_of(queries).colwise() - state.centre;
  MatrixXd cross = state.covariance.between(state.inputs, added);
  for (Index query = 0; query < added.cols(); ++query)
    state.means.push_back(cross.col(query).dot(state.weights));
  state.factor.matrixL().solveInPlace(cross);
  for (Index query = 0; query < added.cols(); ++query) {
    const double prior =
        state.covariance.field + state.covariance.trend * (1 + added.col(query).squaredNorm());
    state.variances.push_back(prior - cross.col(query).squaredNorm());
  }
  const Index count = std::ssize(state.means);
  state.queries.conservativeResize(added.rows(), count);
  state.queries.rightCols(added.cols()) = added;
  state.explained.conservativeResize(cross.rows(), count);
  state.explained.rightCols(added.cols()) = cross;
}

Belief Forecast::at(size_t query) const {
  const State& state = *state_;
  const double variance = std::max(0.0, state.variances[query]) + state.covariance.noise;
  return {.mean = state.value_mean + state.value_deviation * state.means[query],
          .deviation = state.value_deviation * std::sqrt(variance)};
}

void Forecast::expect_measurement(size_t query) {
  State& state = *state_;
  const auto column = static_cast<Index>(query);
  VectorXd shared = state.covariance.between(state.queries, state.queries.col(column));
  for (Index other = 0; other < shared.size(); ++other)
    shared[other] -= state.explained.col(other).dot(state.explained.col(column));
  for (const VectorXd& earlier : state.expected) shared -= earlier[column] * earlier;
  shared /= std::sqrt(std::max(0.0, state.variances[query]) + state.covariance.noise);
  for (Index other = 0; other < shared.size(); ++other)
    state.variances[other] -= shared[other] * shared[other];
  state.expected.push_back(std::move(shared));
}

Forecast GaussianProcess::fit(std::span<const Features> examples, std::span<const double> values) {
  // Where all values are equal, others are still taken to differ by this much.
  constexpr double kLeastDeviation = 1e-3;
  MatrixXd inputs = matrix_of(examples);
  const VectorXd centre = inputs.rowwise().mean();
  inputs.colwise() -= centre;
  const ArrayXd raw = ArrayXd::Map(values.data(), std::ssize(values));
  const double mean = raw.mean();
  const double deviation = std::max(kLeastDeviation, std::sqrt((raw - mean).square().mean()));
  const VectorXd targets = (raw - mean) / deviation;

  int steps = inputs.cols() < kLargeFitExamples ? kFitSteps : kLargeFitSteps;
  if (log_parameters_.empty()) {
    steps = kFirstFitSteps;
    for (Index parameter = 0; parameter < kFirstSharpness + inputs.rows(); ++parameter)
      log_parameters_.push_back(prior_of(parameter).mean);
  }
  auto log_parameters = VectorXd::Map(log_parameters_.data(), std::ssize(log_parameters_));
  log_parameters = climb(log_parameters, inputs, targets, steps);

  const Covariance covariance(log_parameters);
  MatrixXd total = covariance.between(inputs, inputs);
  total.diagonal().array() += covariance.noise;
  auto state =
      std::make_unique<Forecast::State>(Forecast::State{.covariance = covariance,
                                                        .centre = centre,
                                                        .inputs = inputs,
                                                        .value_mean = mean,
                                                        .value_deviation = deviation,
                                                        .factor = Eigen::LLT<MatrixXd>(total)});
  state->weights = state->factor.solve(targets);
  return Forecast(std::move(state));
}

}  // namespace tosim
