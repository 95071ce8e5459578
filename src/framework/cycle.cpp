#include "framework/cycle.h"

#include <utility>

#include "base/lists.h"

namespace ksched {

void Cycle::warn(std::string code, std::string message) const {
  addOnce(warnings, {std::move(code), std::move(message)});
}

Status statusOf(const Cycle& cycle, const Rejection& rejection) {
  const Cycle::ActiveFilter& active = cycle.filters[rejection.filter];
  Status status(rejection.verdict.code);
  status.plugin = active.plugin->name;
  status.reasons = active.filter->reasons(rejection.verdict);
  if (status.code == Code::Error) {
    status.reasons =
        std::vector{concat("running ", goQuoted(status.plugin.text()), " filter plugin: ", status.message())};
  }
  return status;
}

}  // namespace ksched
