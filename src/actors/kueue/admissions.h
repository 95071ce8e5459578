#pragma once

#include <memory>
#include <vector>

#include "actors/kueue/decision.h"
#include "api/kueue.h"
#include "doc/writer.h"
#include "outcome/section.h"
#include "page/page.h"

namespace ksched::kueue {

// `admissions`: the Workloads that were not admitted at the start. Those that have lost their quota since are findings
// too.
struct Admissions final : outcome::Section {
  struct Entry {
    std::shared_ptr<const Decision> decision;
    std::shared_ptr<const api::KueueWorkload> workload;
  };

  void write(doc::Writer& out) const override;
  void print(Page& page, bool wide) const override;
  void keep(const outcome::Selects& selects) override;
  std::vector<outcome::Finding> findings() const override;

  std::vector<Entry> entries;                     // in the order of their keys
  std::vector<outcome::Finding> withoutWorkload;  // new Jobs that Kueue holds and never queues
};

}  // namespace ksched::kueue
