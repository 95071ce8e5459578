#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/fixes/checked_fix.h"
#include "analysis/workloads/claim_explanation.h"
#include "analysis/workloads/workload_explanation.h"
#include "api/object.h"
#include "base/input_error.h"
#include "base/symbol.h"
#include "base/text.h"
#include "doc/writer.h"
#include "evidence/evidence.h"
#include "outcome/section.h"
#include "page/page.h"

namespace ksched::render {

// `subjects`: the verdicts of `explain` on what is no pod.
struct Subjects final : outcome::Section {
  struct Entry {
    Symbol kind;
    api::ObjectMeta metadata;
    Origin origin;
    bool stuck = false;
    bool isOld = true;
    std::optional<std::pair<std::int64_t, std::int64_t>> wantedAndRunning;
    std::string headline;
    std::string cause;
    Background background;
    std::optional<analysis::Fixes> fixes;
    bool isQueued = false;

    // "Deployment shop/web".
    std::string name() const { return concat(kind, ' ', toString(api::NamespacedName{metadata.ns, metadata.name})); }
  };

  void add(analysis::WorkloadExplanation workload);
  void add(const api::Object& claim, analysis::ClaimExplanation verdict);

  void write(doc::Writer& out) const override;
  // Each verdict with its best fix; with `wide`, or if there is only one, with the others too.
  void print(Page& page, bool wide) const override;
  void keep(const outcome::Selects& /*selects*/) override {}
  std::vector<outcome::Finding> findings() const override;

  std::vector<Entry> entries;
};

}  // namespace ksched::render
