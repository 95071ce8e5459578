#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "actors/controllers/rollout.h"
#include "api/object.h"
#include "cluster/cluster.h"
#include "doc/writer.h"
#include "outcome/section.h"
#include "page/page.h"

namespace ksched::controllers {

// The changed workloads that wait for a pod which was stuck before. No new pod of theirs fails, as none is made. The
// Outcome has them only as a warning.
class Stalls final : public outcome::Section {
 public:
  void noteIfHeldByOldPod(const Cluster& cluster, const Rollout& rollout, std::int64_t podsToCome);

  void write(doc::Writer& /*out*/) const override {}
  void print(Page& page, bool wide) const override;
  void keep(const outcome::Selects& selects) override;
  std::vector<outcome::Finding> findings() const override;

 private:
  std::vector<std::pair<api::ObjectPtr, std::string>> stalled_;
};

}  // namespace ksched::controllers
