#include "analysis/names/kind_words.h"

#include <array>
#include <string>

#include "api/gangs.h"
#include "api/workloads.h"
#include "base/text.h"

namespace ksched::analysis {
namespace {

struct KindWord {
  const api::Kind* kind;
  std::string_view shortName;
};

constexpr auto kKindWords = std::to_array<KindWord>({
    {&api::Pod::kKind, "po"},
    {&api::Deployment::kKind, "deploy"},
    {&api::StatefulSet::kKind, "sts"},
    {&api::DaemonSet::kKind, "ds"},
    {&api::ReplicaSet::kKind, "rs"},
    {&api::ReplicationController::kKind, "rc"},
    {&api::Job::kKind, "job"},
    {&api::CronJob::kKind, "cj"},
    {&api::PodGroup::kKind, "pg"},
});

}  // namespace

const api::Kind* kindNamed(std::string_view word) {
  const std::string typed = lowerCase(word.substr(0, word.find('.')));
  for (const auto& [kind, shortName] : kKindWords) {
    if (typed == shortName || typed == kind->resource || equalIgnoringCase(typed, kind->name)) return kind;
  }
  return nullptr;
}

}  // namespace ksched::analysis
