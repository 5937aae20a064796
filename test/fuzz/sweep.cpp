// A sweep file, and then the lines of a journal without their digests. Nothing is simulated: the
// outcomes with the keys 0, 1 and so on are dealt to the points of a short search or sample.
#include <fmt/format.h>

#include <fstream>
#include <memory>
#include <sstream>
#include <string>

#include "model/base/digest.h"
#include "model/base/files.h"
#include "model/base/temporary_folder.h"
#include "test/fuzz/fuzzing.h"
#include "tools/explore/describe_findings.h"
#include "tools/explore/journal.h"
#include "tools/explore/results.h"
#include "tools/explore/search/search.h"
#include "tools/explore/sweep_report.h"

namespace tosim {
namespace {

constexpr size_t kRoundPoints = 4;
constexpr int kRounds = 2;

/// The last line stays as it is, so that it can be damaged.
void write_journal(const std::string& folder, std::string_view text) {
  make_folder(folder + "/journal");
  std::ofstream file(folder + "/journal/lines.jsonl");
  std::istringstream lines((std::string(text)));
  std::string line;
  while (std::getline(lines, line) && !lines.eof())
    file << fmt::format(R"({},"digest":"{}"}})", line, digest_of(line)) << '\n';
  file << line << '\n';
}

Design design_at(const Sweep& sweep, const Point& point, const Journal& journal, size_t number) {
  std::vector<std::shared_ptr<const Outcome>> outcomes;
  for (size_t model = 0; model < sweep.models.size(); ++model) {
    const auto outcome = journal.find(std::to_string((number + model) % kRoundPoints));
    outcomes.push_back(outcome ? outcome : std::make_shared<Outcome>(Outcome{.status = "refused"}));
  }
  return judge_design(sweep, point, outcomes);
}

Findings searched(const Sweep& sweep, const Journal& journal) {
  static const ModelDemand kDemand = demand_of(load_model("builtin:gemm,m=16,k=32,n=16"));
  const std::vector<ModelDemand> demands(sweep.models.size(), kDemand);
  Findings findings;
  Search search(sweep, demands, findings);
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<Point> points = search.next_round();
    if (points.empty()) break;
    const size_t first = findings.designs.size();
    for (const Point& point : points)
      findings.designs.push_back(design_at(sweep, point, journal, findings.designs.size()));
    search.learn(std::span(findings.designs).subspan(first));
  }
  return findings;
}

Findings sampled(Sweep sweep, const Journal& journal) {
  sweep.samples = kRoundPoints;
  Findings findings;
  PointStream points(sweep);
  while (const std::optional<Point> point = points.next())
    findings.designs.push_back(design_at(sweep, *point, journal, findings.designs.size()));
  return findings;
}

}  // namespace
}  // namespace tosim

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tosim;
  static const TemporaryFolder kFolder;
  std::string_view rest = text_of(data, size);
  const std::string_view text = take_part(rest);
  // A base that is a path would be opened, so the text may not name one outside an empty folder.
  if (text.find_first_of("/\\") != std::string_view::npos) return 0;
  return survive([&] {
    const Sweep sweep = parse_sweep(text, "sweep", "no-such-folder");
    write_journal(kFolder.path(), rest);
    const Journal journal(kFolder.path());
    Findings findings = sweep.search ? searched(sweep, journal) : sampled(sweep, journal);
    if (findings.designs.empty()) return;
    mark_fronts(sweep, findings.designs);
    results_csv(sweep, findings.designs);
    designs_csv(sweep, findings.designs);
    sweep_report(sweep, findings);
    describe_findings(sweep, findings);
  });
}
