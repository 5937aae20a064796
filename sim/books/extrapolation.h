// Makes the statistics of a shortened model those of the whole.
//
// A layer that stands for several has its cycles and counts multiplied, and the run's are the sums
// of those. The books do not say which layer a unit waited for, so the units share each count as
// they did, are busy for as much longer as their work has grown, and divide the rest of their
// cycles as they did. The run is never shorter than its busiest unit needs.
#pragma once

#include "model/stats/statistics.h"

namespace tosim {

/// Says whether any layer has `repeats`. The caller works the totals and the rates out again.
bool extrapolate(Statistics& run);

}  // namespace tosim
