#include "analysis/names/kind_words.h"

#include <string>

#include "base/lists.h"
#include "base/text.h"
#include "load/kinds.h"

namespace ksched::analysis {

const api::Kind* kindNamed(std::string_view word) {
  const std::string qualified = lowerCase(word);
  const std::string typed = qualified.substr(0, qualified.find('.'));
  const api::Kind* first = nullptr;
  for (const load::KindEntry& row : load::allKinds()) {
    const api::Kind& kind = *row.kind;
    if (row.role == load::Role::None || row.role == load::Role::VPod) continue;
    if (!contains(row.shortNames, typed) && typed != kind.resource && !equalIgnoringCase(typed, kind.name)) continue;
    if (qualified.ends_with(concat('.', kind.group()))) return &kind;
    if (first == nullptr) first = &kind;
  }
  return first;
}

}  // namespace ksched::analysis
