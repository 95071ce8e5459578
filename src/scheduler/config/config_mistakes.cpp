#include "scheduler/config/config_mistakes.h"

#include <algorithm>
#include <string>
#include <vector>

#include "api/field_error.h"
#include "base/text.h"

namespace ksched::scheduler {
namespace {

template <class Combine>
void raiseMistakes(const api::ConfigMistakes& mistakes, const release::Release& release, Combine combine) {
  const auto holds = [&](release::Behaviour behaviour) { return release.has(behaviour); };
  const api::ConfigMistake* first = nullptr;
  std::vector<std::string> texts;
  for (const api::ConfigMistake& mistake : mistakes) {
    if (!std::all_of(mistake.with.begin(), mistake.with.end(), holds)) continue;
    if (std::any_of(mistake.without.begin(), mistake.without.end(), holds)) continue;
    if (first == nullptr) first = &mistake;
    texts.push_back(mistake.text);
  }
  if (first != nullptr) throw configError(first->origin, combine(texts), first->remedy);
}

}  // namespace

InputError configError(const Origin& origin, std::string_view text, std::string_view remedy) {
  return {origin, concat(api::SchedulerConfig::kKind.name, ": ", text, remedy.empty() ? "" : ". ", remedy)};
}

void raiseUnknownFields(const api::ConfigMistakes& mistakes, const release::Release& release) {
  raiseMistakes(mistakes, release, [](const auto& texts) { return "strict decoding error: " + join(texts, ", "); });
}

void raiseInvalidFields(const api::ConfigMistakes& mistakes, const release::Release& release,
                        std::string_view context) {
  raiseMistakes(mistakes, release, [&](const auto& texts) { return concat(context, api::aggregate(texts)); });
}

}  // namespace ksched::scheduler
